// Encodes batches of FFV1 frames. Every slice is coded into room of its own, and gathered into its
// packet once the sizes are known.

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "codecs/ffv1/codec.hpp"
#include "codecs/ffv1/encode_golomb.comp.hpp"
#include "codecs/ffv1/encode_range.comp.hpp"
#include "codecs/ffv1/encoder_choices.hpp"
#include "codecs/ffv1/frame_header.hpp"
#include "codecs/ffv1/gather.comp.hpp"
#include "codecs/ffv1/model.comp.hpp"
#include "codecs/ffv1/remapping.hpp"
#include "codecs/ffv1/start.comp.hpp"
#include "codecs/ffv1/steps.hpp"
#include "picture/frames.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::ffv1 {
namespace {

/// Between the rooms of slices: the spare bytes of carry_writer.glsl, and alignment.
constexpr uint32_t margin = 16;

void checkSlice(const Slice& slice, uint64_t frame) {
    if (slice.coder.size > largestSlice) {
        throw Error(
            fmt::format("frame {}, slice {}: it codes to over 16 MiB; use more slices", frame, slice.cell));
    }
    // FFmpeg 5.1 keeps error_sum in 16 bits, and would return wrong pixels without a word.
    if ((slice.flags & largeErrorSum) != 0) {
        throw Error(
            fmt::format("frame {}, slice {}: it is too noisy for older decoders of Golomb-Rice codes; use "
                        "the range coder",
                        frame, slice.cell));
    }
}

class Ffv1Encoder : public CodecEncoder {
public:
    Ffv1Encoder(gpu::Context& context, const VideoInfo& stream, Parameters parameters)
        : context_(context),
          stream_(stream),
          parameters_(std::move(parameters)),
          tables_(context, parameters_),
          stateBytes_(roundUp(parameters_.stateBytes(parameters_.mostContexts()), 32)),
          room_(sliceBytes(stream.format.depth)) {
        for (uint32_t row = 0; row < parameters_.rows; ++row) {
            for (uint32_t column = 0; column < parameters_.columns; ++column) {
                Slice& slice =
                    raster_.emplace_back(placeSlice(parameters_, stream.width, stream.height, {column, row}));
                setCoding(slice, parameters_, stream.format.isFloat() ? remapped | flippedFloats : 0);
            }
        }
    }

    // Pure noise takes somewhat more than it would uncoded, in its room and in the packet.
    gpu::BatchPlan plan() const override {
        gpu::BatchPlan plan = planBatches(context_, parameters_, stream_.width, stream_.height);
        const uint32_t worstBits =
            stream_.format.isFloat() ? stream_.format.depth * 5 / 4 : stream_.format.depth + 2;
        plan.bytesPerItem += (stateBytes_ + 2 * (sliceBytes(worstBits) + margin)) * raster_.size() +
                             Remapping::bytesPerFrame(parameters_, stream_.width, stream_.height,
                                                      Remapping::Direction::Encode);
        return plan;
    }

    std::vector<CodedFrame> encode(std::span<const Frame> frames, uint64_t firstIndex) override {
        while (true) {
            const uint32_t room = room_;
            gpu::Commands commands(context_);
            std::vector<gpu::Buffer> workspaces;
            std::vector<Slice> slices = placeSlices(frames.size(), room, workspaces);
            const auto [table, results] = encodeSlices(commands, frames, std::move(slices));

            uint32_t needed = 0;
            for (const Slice& slice : results.as<Slice>()) {
                checkSlice(slice, firstIndex + slice.picture);
                needed = std::max(needed, slice.coder.size);
            }
            if (needed + crcFooterBytes <= room) return gather(commands, results.as<Slice>(), table);
            // The batch is coded again, and later ones start with the larger room.
            room_ = std::max(room_.load(), roundUp(needed + needed / 32 + crcFooterBytes, margin));
        }
    }

private:
    /// The largest slice at so many bits a sample, with its header and footer.
    uint32_t sliceBytes(uint32_t bits) const {
        const PixelFormat& format = stream_.format;
        uint64_t samples = 0;
        for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
            samples += uint64_t{format.planeWidth(plane, divideUp(stream_.width, parameters_.columns))} *
                       format.planeHeight(plane, divideUp(stream_.height, parameters_.rows));
        }
        return roundUp(samples * bits / 8 + 64, margin);
    }

    /// A frame's workspace holds the contexts of all its slices, then their rooms.
    std::vector<Slice> placeSlices(size_t frames, uint32_t room, std::vector<gpu::Buffer>& workspaces) const {
        const uint32_t contexts = parameters_.mostContexts();
        std::vector<Slice> slices;
        slices.reserve(frames * raster_.size());
        for (uint32_t frame = 0; frame < frames; ++frame) {
            const Address states =
                workspaces.emplace_back(context_.allocate((stateBytes_ + margin + room) * raster_.size()))
                    .address();
            const Address rooms = states + stateBytes_ * raster_.size() + margin;
            for (Slice slice : raster_) {
                slice.bytes = rooms + uint64_t{slice.cell} * (room + margin);
                slice.size = room;
                slice.states = states + slice.cell * stateBytes_;
                slice.contexts = contexts;
                slice.picture = frame;
                slices.push_back(slice);
            }
        }
        return slices;
    }

    /// Returns the table of slices as the shaders left it, on the device and on the host.
    std::pair<gpu::Buffer, gpu::Buffer> encodeSlices(gpu::Commands& commands, std::span<const Frame> frames,
                                                     std::vector<Slice> slices) const {
        const Remapping remapping(context_, parameters_, slices, Remapping::Direction::Encode);
        remapping.clear(commands);
        const gpu::Buffer table = commands.upload(slices);
        std::vector<Picture> pictures;
        for (const Frame& frame : frames) pictures.push_back(pictureOf(frame));
        Address source = commands.upload(pictures).address();
        const bool ranked = stream_.format.isFloat();
        if (ranked) source = remapping.rank(commands, frames, table.address(), source);
        const Steps steps(context_, parameters_, tables_, slices, table.address(), source, 0);

        std::vector<uint32_t> constants =
            frameConstants(parameters_, ranked ? sizeof(uint32_t) : stream_.format.bytesPerSample());
        Step start = steps.common();
        start.headers = commands.upload(std::vector{chooseSliceHeaders(stream_, parameters_)}).address();
        commands.dispatch({shaders::ffv1_start, constants}, start, gpu::Grid::linear(slices.size()));
        remapping.code(commands, steps);

        constants.push_back(parameters_.sets[0].isLarge() ? 1 : 0);
        constants.push_back(parameters_.sets.size());
        const gpu::Kernel model(shaders::ffv1_model, constants);
        const gpu::Kernel coder(
            parameters_.coder == Coder::Golomb ? shaders::ffv1_encode_golomb : shaders::ffv1_encode_range,
            steps.coderConstants());
        gpu::Buffer results;
        steps.run(commands, [&](const Step& step) {
            commands.barrier();
            commands.dispatch(model, step, steps.tileGrid());
            commands.barrier();
            commands.dispatch(coder, step, steps.coderGrid());
            if ((step.flags & lastStep) != 0) results = commands.download(table);
        });
        return {table, results};
    }

    std::vector<CodedFrame> gather(gpu::Commands& commands, std::span<const Slice> slices,
                                   const gpu::Buffer& table) const {
        std::vector<CodedFrame> packets;
        std::vector<Address> targets;
        targets.reserve(slices.size());
        for (size_t first = 0; first < slices.size(); first += raster_.size()) {
            uint64_t size = 0;
            for (const Slice& slice : slices.subspan(first, raster_.size())) {
                targets.push_back(size);
                size += slice.coder.size + crcFooterBytes;
            }
            packets.push_back({.body = context_.allocate(size)});
            for (Address& target : std::span(targets).subspan(first)) target += packets.back().body.address();
        }
        const GatherArguments arguments{.slices = table.address(),
                                        .targets = commands.upload(targets).address(),
                                        .crcTables = tables_.crc.address(),
                                        .sliceCount = static_cast<uint32_t>(slices.size()),
                                        .crcPrefix = parameters_.crcPrefix};
        commands.dispatch(shaders::ffv1_gather, arguments, gpu::Grid::linear(slices.size()));
        commands.run();
        return packets;
    }

    gpu::Context& context_;
    VideoInfo stream_;
    Parameters parameters_;
    DeviceTables tables_;
    uint64_t stateBytes_;
    std::atomic<uint32_t> room_;  ///< For each slice. It grows when one overflows.
    std::vector<Slice> raster_;
};

}  // namespace

std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream,
                                          const Settings& settings) {
    Parameters parameters = chooseParameters(stream, settings);
    stream.configuration = writeConfiguration(parameters);
    describeParameters(stream, parameters);
    stream.details["context"] = parameters.sets[0].isLarge() ? "large" : "small";
    if (parameters.version == 4) {
        addCaution(stream, "FFV1 version 3 cannot hold " + stream.layout +
                               ", so this is version 4, which is still a draft");
        if (stream.format.depth == 32 && stream.format.model == ColorModel::Gray)
            addCaution(stream, "FFmpeg 9 does not decode it in grey");
    }
    return std::make_unique<Ffv1Encoder>(context, stream, std::move(parameters));
}

}  // namespace vulcine::ffv1
