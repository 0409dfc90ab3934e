#include "codecs/ffv1/frame_header.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/crc.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::ffv1 {
namespace {

using Data = std::span<const uint8_t>;

constexpr std::array fieldOrders{FieldOrder::Unknown, FieldOrder::TopFirst, FieldOrder::BottomFirst,
                                 FieldOrder::Progressive};

/// 3.7.2: Cb and Cr each add a quarter to luma.
constexpr uint32_t evenWeights = 1 | 1 << 8;

/// The bytes of a slice within its packet, without the footer.
struct Extent {
    size_t offset;
    size_t size;
};

struct SliceHeader {
    Cells cells;
    uint32_t sets = 0;
    FieldOrder fieldOrder = FieldOrder::Unknown;
    Rational sampleAspect;
    uint32_t flags = 0;
    uint32_t weights = evenWeights;
    CoderState coder{};
};

bool readKeyframe(RangeDecoder& decoder) {
    uint8_t state = 128;
    return decoder.readBit(state);
}

size_t sliceSizeAt(Data packet, size_t offset) {
    return packet[offset] << 16 | packet[offset + 1] << 8 | packet[offset + 2];
}

/// 4.9.1: each footer leads to the one before. Stops where that chain breaks.
std::vector<Extent> followFooters(Data packet, const Parameters& parameters) {
    const size_t footer = parameters.sliceCrcs ? crcFooterBytes : sliceSizeBytes;
    std::vector<Extent> extents;
    for (size_t end = packet.size(); end > footer && extents.size() < parameters.cells();) {
        const size_t size = sliceSizeAt(packet, end - footer);
        if (size == 0 || size > end - footer) break;
        end -= footer + size;
        extents.push_back({end, size});
    }
    std::ranges::reverse(extents);
    return extents;
}

/// What a CRC's remainder becomes after so many bytes of zeros.
uint32_t afterZeros(uint32_t remainder, size_t count) {
    for (uint32_t power = 1 << 8; count != 0; count /= 2, power = crcMultiply(power, power)) {
        if (count % 2 != 0) remainder = crcMultiply(remainder, power);
    }
    return remainder;
}

/// Checks any stretch of a packet in a time that hardly depends on its length. A CRC is linear, so that
/// of a stretch follows from those of all the bytes before its start and before its end.
class StretchCrcs {
public:
    StretchCrcs(Data packet, uint32_t prefix) : packet_(packet), reference_(crc32({}, prefix)) {
        for (size_t end = spacing; end <= packet.size(); end += spacing)
            marks_.push_back(continued(marks_.size() - 1, spacing));
    }

    bool holds(size_t start, size_t end) const {
        return (before(end) ^ afterZeros(before(start) ^ reference_, end - start)) == reference_;
    }

private:
    static constexpr size_t spacing = 256;

    uint32_t continued(size_t mark, size_t count) const {
        return afterZeros(marks_[mark], count) ^ crc32(packet_.subspan(mark * spacing, count));
    }
    uint32_t before(size_t end) const { return continued(end / spacing, end % spacing); }

    Data packet_;
    uint32_t reference_;
    std::vector<uint32_t> marks_{0};  ///< The CRC of the bytes before each multiple of `spacing`.
};

/// Finds the sound slices of a damaged packet wherever they lie, by trying every byte as a footer.
std::vector<Extent> searchByCrc(Data packet, uint32_t crcPrefix) {
    constexpr uint8_t worstStatus = 2;  // 4.9.2
    const StretchCrcs crcs(packet, crcPrefix);
    std::vector<Extent> extents;
    size_t free = 0;
    for (size_t at = 1; at + crcFooterBytes <= packet.size(); ++at) {
        const size_t size = sliceSizeAt(packet, at);
        if (size == 0 || free + size > at || packet[at + sliceSizeBytes] > worstStatus) continue;
        if (!crcs.holds(at - size, at + crcFooterBytes)) continue;
        extents.push_back({at - size, size});
        free = at + crcFooterBytes;
    }
    return extents;
}

/// Where the range decoder stands when the samples start.
CoderState stateAfter(const RangeDecoder& decoder) {
    return {.low = decoder.low(), .range = decoder.range(), .position = decoder.position()};
}

void readVersion4Fields(RangeDecoder& decoder, States& states, const Parameters& parameters,
                        SliceHeader& header) {
    if (decoder.readBit(states[zeroSlot])) header.flags |= startsAfresh;
    const uint32_t codingMode = decoder.readUnsigned(states);
    if (codingMode > 1) throw DataError("its coding mode is unknown");
    if (codingMode == 1) header.flags |= rawSamples;
    if (codingMode == 0 && parameters.isTransformed()) {
        const uint32_t blue = decoder.readUnsigned(states);
        const uint32_t red = decoder.readUnsigned(states);
        if (blue + red > 4) throw DataError("its colour transform is invalid");
        header.weights = blue | red << 8;
    }
    const uint32_t remapMode = parameters.atLeast(4, 4) ? decoder.readUnsigned(states) : 0;
    if (remapMode > (parameters.format.isFloat() ? 2 : 0) ||
        (remapMode == 0 && parameters.format.depth == 32)) {
        throw DataError("its remap mode is invalid");
    }
    header.flags |= (remapMode > 0 ? remapped : 0) | (remapMode == 2 ? flippedFloats : 0);
}

/// 4.6
SliceHeader readSliceHeader(Data bytes, bool isFirst, const Parameters& parameters) {
    RangeDecoder decoder(bytes, parameters.transitions);
    if (isFirst) readKeyframe(decoder);
    States states;
    const auto read = [&] { return decoder.readUnsigned(states); };

    SliceHeader header{.cells{read(), read(), read() + 1, read() + 1}};
    const Cells& cells = header.cells;
    if (cells.column + cells.columns > parameters.columns || cells.row + cells.rows > parameters.rows) {
        throw DataError("it lies outside the picture");
    }
    for (uint32_t index = 0; index < parameters.setIndexCount(); ++index) {
        const uint32_t set = read();
        if (set >= parameters.sets.size()) throw DataError("it names a table that does not exist");
        // 3.6: a grey picture has an index for the chroma that it lacks.
        const bool gray = parameters.format.model == ColorModel::Gray && parameters.version == 3;
        if (!gray || index != 1) header.sets |= set << 8 * (gray ? index / 2 : index);
    }
    const uint32_t structure = read();
    if (structure < fieldOrders.size()) header.fieldOrder = fieldOrders[structure];
    const Rational aspect{static_cast<int>(read()), static_cast<int>(read())};
    if (aspect.known()) {
        const int common = std::gcd(aspect.num, aspect.den);
        header.sampleAspect = {aspect.num / common, aspect.den / common};
    }
    if (parameters.version >= 4) readVersion4Fields(decoder, states, parameters, header);
    if (startsWithGolomb(parameters, header.flags) && parameters.atLeast(3, 2)) {
        uint8_t sentinel = sentinelState;
        decoder.readBit(sentinel);
    }
    header.coder = stateAfter(decoder);
    return header;
}

/// 5: each place in the raster belongs to one slice. False if one of these is taken.
bool occupy(std::vector<bool>& taken, uint32_t stride, const Cells& cells) {
    const auto cellAt = [&](uint32_t index) {
        return taken[(cells.row + index / cells.columns) * stride + cells.column + index % cells.columns];
    };
    for (uint32_t index = 0; index < cells.columns * cells.rows; ++index) {
        if (cellAt(index)) return false;
    }
    for (uint32_t index = 0; index < cells.columns * cells.rows; ++index) cellAt(index) = true;
    return true;
}

FrameHeader readSlices(Data packet, const std::vector<Extent>& extents, const Parameters& parameters,
                       uint32_t width, uint32_t height) {
    FrameHeader frame;
    frame.slices.reserve(extents.size());
    std::vector<bool> taken(parameters.cells());
    // Sound slices claim each cell once. The limit keeps overlapping ones from taking quadratic time.
    const uint64_t mostClaims = 64 * uint64_t{parameters.cells()};
    uint64_t claims = 0;
    for (const Extent& extent : extents) {
        SliceHeader header;
        try {
            header = readSliceHeader(packet.subspan(extent.offset), extent.offset == 0, parameters);
        } catch (const DataError&) {
            continue;  // Its place stays empty, and is reported below.
        }
        claims += header.cells.columns * header.cells.rows;
        if (claims > mostClaims) break;
        if (!occupy(taken, parameters.columns, header.cells)) continue;
        Slice& slice = frame.slices.emplace_back(placeSlice(parameters, width, height, header.cells));
        slice.bytes = extent.offset;
        slice.size = extent.size;
        slice.sets = header.sets;
        slice.weights = header.weights;
        slice.flags = header.flags;
        slice.coder = header.coder;
        frame.fieldOrder = header.fieldOrder;
        frame.sampleAspect = header.sampleAspect;
        // 4.9.2
        if (parameters.sliceCrcs && packet[extent.offset + extent.size + sliceSizeBytes] != 0) {
            frame.damage.push_back({slice.cell, "it is marked as holding an error"});
        }
    }
    for (uint32_t cell = 0; cell < taken.size(); ++cell) {
        if (taken[cell]) continue;
        frame.damage.push_back(
            {cell, parameters.sliceCrcs ? "CRC mismatch, or it is missing" : "damaged or missing"});
    }
    return frame;
}

/// Versions 0 and 1: the packet is one slice, with no header of its own. The range decoder sees `length`
/// bytes.
FrameHeader readUnsliced(Data packet, size_t length, uint32_t width, uint32_t height) {
    RangeDecoder decoder(packet.first(length));
    FrameHeader frame{.key = readKeyframe(decoder)};
    if (frame.key) {
        frame.parameters = std::make_shared<Parameters>(readParameters(decoder));
        if (frame.parameters->version >= 3)
            throw DataError("the container lacks FFV1's configuration record");
    }
    Slice& slice = frame.slices.emplace_back(placeSlice({}, width, height, {}));
    slice.size = packet.size();
    slice.coder = stateAfter(decoder);
    return frame;
}

/// FFmpeg ends these headers with no sentinel, so Golomb-Rice bits that follow can spoil the last symbol.
/// The header is then sought in Closed mode, at the one length where it ends as it should.
FrameHeader readUnsliced(Data packet, uint32_t width, uint32_t height) {
    constexpr size_t longestHeader = 256;
    try {
        return readUnsliced(packet, packet.size(), width, height);
    } catch (const DataError&) {
        for (size_t length = std::min(packet.size(), longestHeader); length > 0; --length) {
            try {
                FrameHeader frame = readUnsliced(packet, length, width, height);
                const bool golomb = frame.key && frame.parameters->coder == Coder::Golomb;
                if (golomb && frame.slices[0].coder.position == length + 1) return frame;
            } catch (const DataError&) {
                continue;
            }
        }
        throw;
    }
}

}  // namespace

FrameHeader readFrameHeader(Data packet, const std::shared_ptr<const Parameters>& configuration,
                            uint32_t width, uint32_t height) {
    if (packet.size() > UINT32_MAX / 2) throw DataError("the packet is over 2 GiB");
    if (!configuration) return readUnsliced(packet, width, height);

    const std::vector<Extent> chain = followFooters(packet, *configuration);
    FrameHeader frame = readSlices(packet, chain, *configuration, width, height);
    const bool tidy = !chain.empty() && chain.front().offset == 0 && chain.size() == frame.slices.size();
    if ((!tidy || !frame.damage.empty()) && configuration->sliceCrcs) {
        frame =
            readSlices(packet, searchByCrc(packet, configuration->crcPrefix), *configuration, width, height);
    }
    if (!tidy && frame.damage.empty())
        frame.damage.push_back({.cause = "the packet holds bytes that belong to no slice"});
    frame.parameters = configuration;
    // The first symbol is 1, for a key frame, when Low starts in the upper half of the range.
    frame.key = packet.size() >= 2 && (packet[0] << 8 | packet[1]) >= 0xFF00 / 2;
    if (configuration->intra && !frame.key) {
        frame.key = true;
        frame.damage.push_back({0, "it is not marked as a key frame, in a stream of key frames only"});
    }
    return frame;
}

bool startsWithLargeSet(Data packet, const Parameters& configuration) {
    try {
        const uint32_t sets = readSliceHeader(packet, true, configuration).sets;
        for (uint32_t plane = 0; plane < configuration.contextPlanes(); ++plane) {
            if (configuration.sets[sets >> 8 * plane & 255].isLarge()) return true;
        }
        return false;
    } catch (const DataError&) {
        return false;
    }
}

Slice placeSlice(const Parameters& parameters, uint32_t width, uint32_t height, const Cells& cells) {
    // From version 4.3, borders are rounded to whole chroma samples or cells of a mosaic.
    const auto border = [&](uint64_t cell, uint32_t cellCount, uint32_t pixels, uint32_t shift) -> uint32_t {
        if (!parameters.atLeast(4, 3)) return cell * pixels / cellCount;
        const uint64_t units = divideUp(pixels, 1U << shift);
        return std::min<uint64_t>((2 * units * cell + cellCount) / (2 * uint64_t{cellCount}) << shift,
                                  pixels);
    };
    const auto across = [&](uint32_t column) {
        return border(column, parameters.columns, width, parameters.shiftX(1));
    };
    const auto down = [&](uint32_t row) {
        return border(row, parameters.rows, height, parameters.shiftY(1));
    };
    return {.cell = cells.row * parameters.columns + cells.column,
            .x = across(cells.column),
            .y = down(cells.row),
            .width = across(cells.column + cells.columns) - across(cells.column),
            .height = down(cells.row + cells.rows) - down(cells.row),
            .weights = evenWeights};
}

void setCoding(Slice& slice, const Parameters& parameters, uint32_t flags) {
    slice.flags = flags;
    if ((flags & remapped) != 0) return;
    const uint32_t values = 1U << parameters.format.depth;
    slice.chromaOffset = values;
    slice.bits = planeBits(values, values, values, values, parameters.stepFlags(), (flags & rawSamples) != 0,
                           parameters.isBayer());
}

bool startsWithGolomb(const Parameters& parameters, uint32_t flags) {
    return parameters.coder == Coder::Golomb && (flags & (rawSamples | remapped)) == 0;
}

bool coversChroma(uint32_t pixels, uint32_t lastSliceStart, uint32_t shift) {
    return (lastSliceStart >> shift) + divideUp(pixels - lastSliceStart, 1U << shift) ==
           divideUp(pixels, 1U << shift);
}

uint32_t pictureStructure(FieldOrder order) {
    return std::ranges::find(fieldOrders, order) - fieldOrders.begin();
}

}  // namespace vulcine::ffv1
