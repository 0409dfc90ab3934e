// Encodes batches of APV frames. encode.h explains the rate control.

#include <algorithm>

#include <fmt/format.h>

#include "codecs/apv/aim.comp.hpp"
#include "codecs/apv/allocate.comp.hpp"
#include "codecs/apv/codec.hpp"
#include "codecs/apv/encode.h"
#include "codecs/apv/encoder_choices.hpp"
#include "codecs/apv/measure.comp.hpp"
#include "codecs/apv/place.comp.hpp"
#include "codecs/apv/profiles.hpp"
#include "codecs/apv/survey.comp.hpp"
#include "codecs/apv/transform.comp.hpp"
#include "codecs/apv/write.comp.hpp"
#include "picture/frames.hpp"
#include "util/math.hpp"

namespace vulcine::apv {
namespace {

/// A batch has this many subgroups of blocks for each that the device runs at once, so that the waits between
/// its stages count for little.
constexpr uint64_t subgroupsInTurn = 256;

/// The survey takes one chunk's worth of blocks in so many, up to a limit.
constexpr uint32_t surveySpacing = 64;
constexpr uint32_t mostSurveyChunks = 32;

/// A DC difference of zero, and one run of zeros.
constexpr uint64_t leastBlockBits = 14;

class ApvEncoder : public CodecEncoder {
public:
    ApvEncoder(gpu::Context& context, VideoInfo stream, EncoderChoices choices)
        : context_(context), stream_(std::move(stream)), choices_(std::move(choices)), tables_(context) {
        const TileGrid grid = choices_.header.grid();
        std::vector<StreamPlan> streams;
        std::vector<uint32_t> streamOfChunk;
        for (uint32_t index = 0; index < grid.count(); ++index) {
            for (uint32_t component = 0; component < components(); ++component) {
                const uint32_t blocks = blocksInTile(grid.at(index), stream_.format.shiftX(component));
                streams.push_back({grid.at(index), component, static_cast<uint32_t>(streamOfChunk.size())});
                streamOfChunk.insert(streamOfChunk.end(), divideUp(blocks, chunkBlocks), streams.size() - 1);
            }
        }
        const uint32_t chunks = streamOfChunk.size();
        common_ = {.streams = tables_.upload(streams).address(),
                   .streamOfChunk = tables_.upload(streamOfChunk).address(),
                   .format = sampleFormatOf(stream_),
                   .streamCount = static_cast<uint32_t>(streams.size()),
                   .chunkCount = chunks,
                   .surveyBlocks = std::min(divideUp(chunks, surveySpacing), mostSurveyChunks) * chunkBlocks,
                   .width = stream_.width,
                   .height = stream_.height,
                   .lambda = lambda()};
        tables_.run();
    }

    // At a fixed QP, only noise takes more than its samples do.
    gpu::BatchPlan plan() const override {
        const uint64_t samples = codedSamples(stream_);
        return {.items = framesForLanes(context_, subgroupsInTurn, blockCount()),
                .bytesPerItem =
                    workspaceBytes() + (isFixed() ? 2 * samples : std::min(choices_.frameBytes, 3 * samples)),
                .threads = 3};
    }

    std::vector<CodedFrame> encode(std::span<const Frame> frames, uint64_t /*firstIndex*/) override {
        gpu::Commands commands(context_);
        std::vector<gpu::Buffer> workspaces;
        std::vector<FrameJob> jobs;
        for (const Frame& frame : frames)
            jobs.push_back(jobFor(frame, workspaces.emplace_back(context_.allocate(workspaceBytes()))));
        return write(commands, allocateBytes(commands, jobs), frames);
    }

    /// Whether even a flat picture would pass the bitrate.
    bool cannotMeetBitrate() const {
        return !isFixed() && 8 * budgetOf({}) < leastBlockBits * (codedSamples(stream_) / 64);
    }

private:
    bool isFixed() const { return choices_.frameBytes == 0; }
    uint32_t windowQps() const { return isFixed() ? 1 : 2; }
    uint32_t components() const { return stream_.format.planeCount(); }
    gpu::Grid everyChunk() const { return gpu::Grid::linear(common_.chunkCount); }
    uint64_t blockCount() const { return uint64_t{common_.chunkCount} * chunkBlocks; }
    uint64_t coefficientBytes() const { return blockCount() * 64 * sizeof(int16_t); }
    uint64_t measureBytes() const { return blockCount() * windowQps() * sizeof(BlockMeasure); }
    uint64_t workspaceBytes() const {
        return coefficientBytes() + measureBytes() + common_.streamCount * sizeof(Allotment);
    }

    /// Fitted to the PSNR of photographs. Where blocks have few bits, it pays to leave more levels out.
    uint32_t lambda() const {
        const uint64_t bitsInBlock = isFixed() ? 80 : 8 * choices_.frameBytes / (codedSamples(stream_) / 64);
        return 22 + 320 / std::clamp<uint64_t>(bitsInBlock, 16, 160);
    }

    /// With a fixed QP the rate is unknown, so the highest band is claimed.
    std::vector<uint8_t> preambleOf(uint64_t tileBytes) const {
        FrameHeader header = choices_.header;
        chooseLevel(header, stream_.frameRate.known() ? stream_.frameRate : Rational{24, 1},
                    std::max(choices_.frameBytes, tileBytes), isFixed() ? 3 : 0);
        return writePreamble(header, tileBytes);
    }

    std::vector<uint8_t> trailerOf(const Frame& frame) const {
        Metadata metadata{stream_.masteringDisplay, stream_.contentLight};
        if (const auto t35 = frame.tags.find(t35Tag); t35 != frame.tags.end()) metadata.t35 = t35->second;
        return writeTrailer(metadata);
    }

    /// What headers leave, and the size that containers put before a packet.
    uint64_t budgetOf(const Frame& frame) const {
        const uint64_t tiles = common_.streamCount / components();
        const uint64_t headers =
            4 + preambleOf(0).size() + trailerOf(frame).size() + tiles * (4 + tileHeaderBytes(components()));
        return choices_.frameBytes - std::min(headers, choices_.frameBytes);
    }

    FrameJob jobFor(const Frame& frame, const gpu::Buffer& workspace) const {
        return {.picture = pictureOf(frame),
                .coefficients = workspace.address(),
                .measures = workspace.address() + coefficientBytes(),
                .allotments = workspace.address() + coefficientBytes() + measureBytes(),
                .budget = budgetOf(frame),
                .window = choices_.qp};
    }

    void stage(gpu::Commands& commands, const gpu::Shader& shader, const EncodeArguments& arguments,
               gpu::Grid grid, uint32_t frames) const {
        commands.dispatch({shader, {windowQps()}}, arguments, {grid.x, grid.y, frames});
        commands.barrier();
    }

    /// Returns the jobs with their sizes.
    std::vector<FrameJob> allocateBytes(gpu::Commands& commands, const std::vector<FrameJob>& jobs) const {
        const gpu::Buffer table = commands.upload(jobs);
        EncodeArguments arguments = common_;
        arguments.jobs = table.address();
        const uint32_t count = jobs.size();
        stage(commands, shaders::apv_transform, arguments, everyChunk(), count);
        if (!isFixed()) {
            stage(commands, shaders::apv_survey, arguments,
                  {common_.surveyBlocks / chunkBlocks, coarsestQp(stream_.format.depth) + 1}, count);
            stage(commands, shaders::apv_aim, arguments, {}, count);
        }
        while (true) {
            stage(commands, shaders::apv_measure, arguments, everyChunk(), count);
            stage(commands, shaders::apv_place, arguments, {common_.streamCount, windowQps()}, count);
            stage(commands, shaders::apv_allocate, arguments, {}, count);
            const gpu::Buffer results = commands.download(table);
            commands.run();
            const std::span<const FrameJob> reached = results.as<FrameJob>();
            if (std::ranges::count(reached, windowSettled, &FrameJob::windowState) == count)
                return {reached.begin(), reached.end()};
        }
    }

    std::vector<CodedFrame> write(gpu::Commands& commands, std::vector<FrameJob> jobs,
                                  std::span<const Frame> frames) const {
        std::vector<CodedFrame> packets;
        for (FrameJob& job : jobs) {
            if (job.tileBytes > INT32_MAX) throw Error("an APV frame takes over 2 GiB; choose a higher QP");
            const uint64_t size = job.tileBytes + trailerOf(frames[packets.size()]).size();
            const gpu::Buffer words = context_.allocate(roundUp(size, 4));
            packets.push_back({preambleOf(job.tileBytes)});
            packets.back().body = words.slice(0, size);
            job.tiles = words.address();
            commands.fill(words, 0);
        }
        EncodeArguments arguments = common_;
        arguments.jobs = commands.upload(jobs).address();
        stage(commands, shaders::apv_write, arguments, everyChunk(), jobs.size());
        for (size_t i = 0; i < jobs.size(); ++i) {
            if (const auto trailer = trailerOf(frames[i]); !trailer.empty())
                commands.copy(commands.upload(trailer),
                              packets[i].body.slice(jobs[i].tileBytes, trailer.size()));
        }
        commands.run();
        return packets;
    }

    gpu::Context& context_;
    VideoInfo stream_;
    EncoderChoices choices_;
    gpu::Commands tables_;  ///< Keeps what it uploaded.
    EncodeArguments common_{};
};

}  // namespace

std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream,
                                          const Settings& settings) {
    const EncoderChoices choices = chooseCoding(stream, settings);
    stream.color = choices.header.color;
    describeCoding(stream, choices.header);
    auto encoder = std::make_unique<ApvEncoder>(context, stream, choices);
    if (stream.format != findProfile(choices.header.profile)->format)
        addCaution(stream, "APV has no profile for 12-bit grey, so the stream claims 400-10");
    if (encoder->cannotMeetBitrate()) {
        addCaution(
            stream,
            fmt::format("the bitrate will be passed, since APV takes at least {} bits for each 8x8 block",
                        leastBlockBits));
    }
    return encoder;
}

}  // namespace vulcine::apv
