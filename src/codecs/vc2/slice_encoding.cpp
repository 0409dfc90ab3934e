#include "codecs/vc2/slice_encoding.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "codecs/vc2/aim.comp.hpp"
#include "codecs/vc2/allocate.comp.hpp"
#include "codecs/vc2/fit.comp.hpp"
#include "codecs/vc2/insert.comp.hpp"
#include "codecs/vc2/measure.comp.hpp"
#include "codecs/vc2/write_slices.comp.hpp"
#include "util/math.hpp"

namespace vulcine::vc2 {
namespace {

constexpr uint64_t measurementBytes = componentCount * windowSize * sizeof(uint32_t);

/// In a band, a component may take this many times the bytes of an average slice.
constexpr uint32_t mostOverAverage = 3;

/// A picture's scaler is sent before its later bands are seen, so it must allow for whatever they hold.
uint32_t scalerForBands(const Framing& framing, const Layout& layout) {
    const Geometry& geometry = layout.geometry();
    uint64_t coefficients = 0;
    for (const Subband& subband : std::span(geometry.components[0].coded, geometry.subbandCount))
        coefficients +=
            divideUp(subband.width, geometry.slicesAcross) * divideUp(subband.height, geometry.slicesDown);
    // No level adds over three bits to a coefficient.
    const uint64_t codeBits = 2 * (layout.format().depth + 3 * layout.transform().levels()) + 2;
    const uint64_t average = framing.budget({0, 1}) / geometry.slicesAcross;
    return divideUp(std::min(divideUp(coefficients * codeBits, 8), mostOverAverage * average), UINT8_MAX);
}

/// 13.5.3.1: the least size of a Low Delay slice whose codes take so many bits.
uint32_t sliceBytesFor(uint32_t codeBits) {
    uint32_t bytes = codeBits / 8 + 2;
    while (8 * bytes - 7 - std::bit_width(8 * bytes - 8) < codeBits) ++bytes;
    return bytes;
}

std::vector<PictureJob> jobsFor(std::span<const SourcePicture> pictures) {
    std::vector<PictureJob> jobs;
    for (const SourcePicture& source : pictures)
        jobs.push_back({source.picture, source.coefficients.address()});
    return jobs;
}

}  // namespace

/// The same rows of slices of several pictures, on their way through the shaders.
class SliceEncoder::Batch {
public:
    Batch(const SliceEncoder& encoder, gpu::Commands& commands, std::span<SourcePicture> pictures, Range rows)
        : encoder_(encoder),
          transform_(encoder.layout_.transform()),
          commands_(commands),
          pictures_(pictures),
          rows_(rows),
          slices_{rows.first * transform_.slicesAcross, rows.end * transform_.slicesAcross},
          stages_(commands, encoder.layout_, jobsFor(pictures), slices_),
          measurements_(encoder.context_.allocate(pictures.size() * slices_.size() * measurementBytes)),
          allotments_(encoder.context_.allocate(pictures.size() * slices_.size() * sizeof(Allotment))),
          rowEnds_(encoder.context_.allocate(pictures.size() * rows.size() * sizeof(uint32_t),
                                             gpu::Memory::Pinned)) {
        for (size_t number = 0; number < pictures.size(); ++number) targets_.push_back(targetFor(number));
        table_ = stages_.describe(targets_);
    }

    std::vector<gpu::Buffer> encode(Range pictureRows) {
        stages_.analyze(pictureRows);
        if (rows_.size() == 0) {
            commands_.run();
            return {};
        }
        if (transform_.lowDelay) {
            fitSlices();
        } else {
            allocateBytes();
        }
        std::vector<gpu::Buffer> packets = startPackets();
        stages_.describe(targets_);
        stages_.run({shaders::vc2_write_slices, {transform_.lowDelay}},
                    stages_.sliceGrid(transform_.lowDelay ? 1 : componentCount));
        commands_.run();
        return packets;
    }

private:
    bool lossless() const { return encoder_.choices().lossless; }

    std::span<uint32_t> rowEndsOf(size_t number) const {
        return rowEnds_.as<uint32_t>().subspan(number * rows_.size(), rows_.size());
    }

    SliceTarget targetFor(size_t number) const {
        const Framing& framing = encoder_.framing_;
        return {.measurements = measurements_.address() + number * slices_.size() * measurementBytes,
                .allotments = allotments_.address() + number * slices_.size() * sizeof(Allotment),
                .rowEnds = rowEnds_.address() + number * rows_.size() * sizeof(uint32_t),
                .sizing = transform_.lowDelay ? framing.lowDelaySizing() : SliceSizing{slicePrefixBytes},
                .rowGap = framing.rowGap(),
                .budget = framing.budget(rows_),
                .fixedScaler = encoder_.fixedScaler_};
    }

    void fetchTargets() {
        const gpu::Buffer results = commands_.download(table_);
        commands_.run();
        std::ranges::copy(results.as<SliceTarget>(), targets_.begin());
    }

    void allocateBytes() {
        if (!lossless()) {
            const uint32_t surveyed = std::min(slices_.size(), mostSurveyedSlices);
            stages_.run({shaders::vc2_measure, {true}},
                        {divideUp(surveyed, sliceLanes), surveyedIndices / windowSize, componentCount});
            stages_.run(shaders::vc2_aim, {});
        }
        while (std::ranges::count(targets_, windowIsSettled, &SliceTarget::windowState) <
               std::ssize(targets_)) {
            stages_.run({shaders::vc2_measure, {false}}, stages_.sliceGrid(componentCount));
            stages_.run(shaders::vc2_allocate, {});
            fetchTargets();
        }
    }

    /// The slices are fitted with their DC predicted from exact neighbours, which index 0 gives.
    void fitSlices() {
        commands_.fill(allotments_, 0);
        commands_.barrier();
        stages_.predict(Layout::Use::Encoding);
        stages_.run({shaders::vc2_fit, {false}}, stages_.sliceGrid(1));
        if (lossless()) {
            fetchTargets();
        } else {
            stages_.predict(Layout::Use::Encoding);
            stages_.run({shaders::vc2_fit, {true}}, stages_.sliceGrid(1));
        }
        for (size_t number = 0; number < targets_.size(); ++number) {
            SliceSizing& sizing = targets_[number].sizing;
            if (lossless()) sizing = {.numerator = sliceBytesFor(targets_[number].longest), .denominator = 1};
            uint32_t slice = slices_.first;
            for (uint32_t& end : rowEndsOf(number)) {
                slice += transform_.slicesAcross;
                end = std::min<uint64_t>(bytesBefore(sizing, slice) - bytesBefore(sizing, slices_.first),
                                         UINT32_MAX);
            }
        }
    }

    /// Makes a packet of ones for each frame, puts its headers in, and tells the targets where their slices
    /// go.
    std::vector<gpu::Buffer> startPackets() {
        const size_t picturesInPacket =
            std::min<size_t>(encoder_.choices().sequence.picturesInFrame(), pictures_.size());
        std::vector<gpu::Buffer> packets;
        PacketPlan all;
        for (size_t first = 0; first < pictures_.size(); first += picturesInPacket) {
            PacketPlan plan{.lastUnit = pictures_[first].lastUnit};
            for (size_t i = first; i < first + picturesInPacket; ++i)
                targets_[i].packet =
                    encoder_.framing_.add(plan, pictures_[i].number, targets_[i].sizing, rows_, rowEndsOf(i));
            pictures_[first].lastUnit = plan.lastUnit;

            const gpu::Buffer packet = encoder_.context_.allocate(roundUp(plan.size, 4));
            commands_.fill(packet, UINT32_MAX);
            packets.push_back(packet.slice(0, plan.size));
            for (SliceTarget& target : std::span(targets_).subspan(first, picturesInPacket))
                target.packet += packet.address();
            for (const Insert& insert : plan.inserts)
                all.inserts.push_back({packet.address() + insert.to,
                                       static_cast<uint32_t>(all.bytes.size()) + insert.offset, insert.size});
            all.bytes.insert(all.bytes.end(), plan.bytes.begin(), plan.bytes.end());
        }
        const Address inserts = commands_.upload(all.inserts).address();
        const Address bytes = commands_.upload(all.bytes).address();
        const uint32_t count = all.inserts.size();
        commands_.dispatch(shaders::vc2_insert, InsertArguments{inserts, bytes, count},
                           gpu::Grid::linear(count));
        commands_.barrier();
        return packets;
    }

    const SliceEncoder& encoder_;
    const Transform& transform_;
    gpu::Commands& commands_;
    std::span<SourcePicture> pictures_;
    Range rows_;
    Range slices_;
    Stages stages_;
    gpu::Buffer measurements_;
    gpu::Buffer allotments_;
    gpu::Buffer rowEnds_;
    std::vector<SliceTarget> targets_;
    gpu::Buffer table_;  ///< The targets, as the shaders update them.
};

SliceEncoder::SliceEncoder(gpu::Context& context, VideoInfo& stream, const Settings& settings,
                           Delivery delivery)
    : context_(context),
      framing_(choose(stream, settings)),
      layout_(choices().sequence, choices().transform, Layout::Use::Encoding) {
    const SequenceHeader& sequence = choices().sequence;
    if (delivery == Delivery::Bands) {
        if (sequence.lowDelay && choices().lossless)
            throw UsageError("lossless Low Delay needs whole pictures, to find the size of its slices");
        fixedScaler_ = scalerForBands(framing_, layout_);
    }
    const Rational frameRate = stream.frameRate;
    describeSequence(stream, sequence);
    describeTransform(stream, choices().transform);
    if (const std::string tags = unnamedTags(sequence.color); !tags.empty()) {
        addCaution(
            stream,
            "VC-2 has no name for H.273 " + tags +
                " and says BT.709 instead, so colours will be wrong unless a container's tags are read");
    }
    if (stream.format.model == ColorModel::Rgb)
        addCaution(stream, "FFmpeg cannot open RGB in VC-2; --pix-fmt yuv444p10le writes what it can");
    stream.configuration = framing_.sequenceHeaderUnit();
    stream.frameRate = frameRate;
    stream.details["rate"] =
        choices().lossless ? "lossless" : fmt::format("{} bytes a frame", choices().frameBytes);
}

uint64_t SliceEncoder::workingBytes() const {
    return layout_.transform().sliceCount() * (measurementBytes + sizeof(Allotment));
}

std::vector<gpu::Buffer> SliceEncoder::encode(gpu::Commands& commands, std::span<SourcePicture> pictures,
                                              Range rows) const {
    const uint32_t first = rows.first == 0 ? 0 : layout_.codableSliceRows(rows.first);
    return Batch(*this, commands, pictures, {first, layout_.codableSliceRows(rows.end)}).encode(rows);
}

}  // namespace vulcine::vc2
