#include "codecs/vc2/framing.hpp"

#include <cmath>

#include <fmt/format.h>

#include "codecs/vc2/data_units.hpp"

namespace vulcine::vc2 {
namespace {

constexpr uint32_t fragmentHeaderBytes = 12;

/// Enough for the header of a High Quality slice and three of its least lengths.
constexpr uint64_t leastSliceBytes = 10;

/// 14.2. A length that is too large for its field is given as 0.
void writeFragmentHeader(HeaderWriter& writer, uint64_t length, uint32_t slices) {
    writer.literal(2, length <= UINT16_MAX ? length : 0);
    writer.literal(2, slices);
}

}  // namespace

uint64_t PacketPlan::addUnit(uint8_t code, std::span<const uint8_t> header, uint64_t gap) {
    const uint32_t written = parseInfoBytes + header.size();
    if (size + written + gap > largestPacket) throw UsageError("a frame of VC-2 would be over 2 GB");
    const uint32_t unit = code != endOfSequenceCode ? written + gap : 0;
    inserts.push_back({size, static_cast<uint32_t>(bytes.size()), written});
    bytes.insert(bytes.end(), parseInfoPrefix.begin(), parseInfoPrefix.end());
    bytes.push_back(code);
    for (const uint32_t offset : {unit, lastUnit}) {
        for (const uint32_t shift : {24, 16, 8, 0}) bytes.push_back(offset >> shift);
    }
    bytes.insert(bytes.end(), header.begin(), header.end());
    lastUnit = unit;
    size += written + gap;
    return size - gap;
}

Framing::Framing(Choices choices)
    : choices_(std::move(choices)),
      sequenceHeader_(writeSequenceHeader(choices_.sequence)),
      pictureHeaderRoom_(parseInfoBytes +
                         pictureHeader(0, {slicePrefixBytes, 1 << 20, UINT32_MAX, mostSlices}).size()) {
    if (choices_.lossless) return;
    const Transform& transform = choices_.transform;
    const uint32_t pictures = choices_.sequence.picturesInFrame();
    const uint64_t leastRow = overheadOf({0, 1}) + leastSliceBytes * transform.slicesAcross;
    const uint64_t least = fixedBytes() + pictures * transform.slicesDown * leastRow;
    if (choices_.rateIsDefault) choices_.frameBytes = std::max(choices_.frameBytes, 2 * least);
    if (choices_.frameBytes < least) {
        throw UsageError(fmt::format("the bitrate must be at least {:.0f}k for so many slices",
                                     std::ceil(8e-3 * least * choices_.sequence.frameRate.value())));
    }
    pictureShare_ = (choices_.frameBytes - fixedBytes()) / pictures;
}

std::vector<uint8_t> Framing::sequenceHeaderUnit() const {
    PacketPlan plan;
    plan.addUnit(sequenceHeaderCode, sequenceHeader_);
    return plan.bytes;
}

/// That of a whole picture, or the fragment that opens one.
std::vector<uint8_t> Framing::pictureHeader(uint32_t picture, const SliceSizing& sizing) const {
    HeaderWriter parameters;
    writeTransformParameters(parameters, choices_.sequence.version, {choices_.transform, sizing});
    HeaderWriter writer;
    writer.literal(4, picture);
    if (choices_.fragments) writeFragmentHeader(writer, parameters.bytes().size(), 0);
    for (const uint8_t byte : parameters.bytes()) writer.literal(1, byte);
    return writer.bytes();
}

/// What a frame spends however its rows are divided.
uint64_t Framing::fixedBytes() const {
    return 2 * parseInfoBytes + sequenceHeader_.size() +
           choices_.sequence.picturesInFrame() * pictureHeaderRoom_;
}

uint32_t Framing::rowGap() const {
    return choices_.fragments ? parseInfoBytes + fragmentHeaderBytes : 0;
}

uint64_t Framing::overheadOf(Range rows) const {
    return parseInfoBytes + uint64_t{rowGap()} * rows.size();
}

uint64_t Framing::shareOf(Range rows) const {
    const uint32_t all = choices_.transform.slicesDown;
    return pictureShare_ * rows.end / all - pictureShare_ * rows.first / all;
}

uint32_t Framing::budget(Range rows) const {
    return choices_.lossless ? unlimitedBudget : shareOf(rows) - overheadOf(rows);
}

/// Where there are fragments, any one row may be a portion, and none has a smaller share than the first.
SliceSizing Framing::lowDelaySizing() const {
    const Range rows{0, choices_.fragments ? 1 : choices_.transform.slicesDown};
    return {.numerator = budget(rows), .denominator = rows.size() * choices_.transform.slicesAcross};
}

uint64_t Framing::add(PacketPlan& plan, uint64_t picture, const SliceSizing& sizing, Range rows,
                      std::span<const uint32_t> rowEnds) const {
    const Transform& transform = choices_.transform;
    const uint32_t pictures = choices_.sequence.picturesInFrame();
    const bool opens = rows.first == 0;
    const bool endsFrame = rows.end == transform.slicesDown && (picture + 1) % pictures == 0;
    const std::vector<uint8_t> header = opens ? pictureHeader(picture, sizing) : std::vector<uint8_t>();
    if (opens && picture % pictures == 0) plan.addUnit(sequenceHeaderCode, sequenceHeader_);
    if (!choices_.lossless) {
        const uint64_t spareRoom = opens ? pictureHeaderRoom_ - parseInfoBytes - header.size() : 0;
        const uint64_t remainder = endsFrame ? (choices_.frameBytes - fixedBytes()) % pictures : 0;
        plan.addUnit(paddingCode, {}, budget(rows) - rowEnds.back() + spareRoom + remainder);
    }

    const uint8_t code = pictureCode(transform.lowDelay, choices_.fragments);
    if (opens) plan.addUnit(code, header, choices_.fragments ? 0 : rowEnds.back());
    const uint64_t start = choices_.fragments ? plan.size + rowGap() : plan.size - rowEnds.back();
    for (uint32_t row = 0; choices_.fragments && row < rows.size(); ++row) {
        const uint32_t length = rowEnds[row] - (row > 0 ? rowEnds[row - 1] : 0);
        HeaderWriter writer;
        writer.literal(4, picture);
        writeFragmentHeader(writer, length, transform.slicesAcross);
        writer.literal(2, 0);
        writer.literal(2, rows.first + row);
        plan.addUnit(code, writer.bytes(), length);
    }
    if (endsFrame) plan.addUnit(endOfSequenceCode, {});
    return start;
}

}  // namespace vulcine::vc2
