// Encodes batches of ProRes frames. encode.h explains the rate control.

#include <algorithm>

#include <fmt/format.h>

#include "codecs/prores/aim.comp.hpp"
#include "codecs/prores/allocate.comp.hpp"
#include "codecs/prores/assemble.comp.hpp"
#include "codecs/prores/codec.hpp"
#include "codecs/prores/encode.h"
#include "codecs/prores/encode_alpha.comp.hpp"
#include "codecs/prores/measure.comp.hpp"
#include "codecs/prores/profiles.hpp"
#include "codecs/prores/survey.comp.hpp"
#include "codecs/prores/transform.comp.hpp"
#include "codecs/prores/write.comp.hpp"
#include "picture/color.hpp"
#include "picture/frames.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::prores {
namespace {

enum class Codes { Counted, Written };

/// The first rung only rounds. From there each is about a tenth coarser than the last, where there is one.
std::vector<Rung> ladderOf(const Profile& profile) {
    std::vector<Rung> ladder{{1, 0}};
    for (uint32_t scale = 1; ladder.size() < rungCount; scale += std::max(scale / 8, 1U)) {
        const uint32_t index = std::min(scale <= 128 ? scale : 96 + scale / 4, 224U);
        ladder.push_back({index, profile.lambda * scale * scale / 16});
    }
    return ladder;
}

void checkEncodable(const VideoInfo& stream, const Profile& profile) {
    const PixelFormat& format = stream.format;
    const bool full = profile.chromaShift == 0;
    if (format.isFloat() ||
        format != PixelFormat{ColorModel::YCbCr, format.depth, format.alpha && full, profile.chromaShift}) {
        throw UsageError(fmt::format("ProRes {} takes {}, not {}", profile.title,
                                     full ? "YCbCr 4:4:4 such as yuv444p12le or yuva444p16le"
                                          : "YCbCr 4:2:2 with no alpha such as yuv422p10le",
                                     defaultLayout(format)));
    }
    if (rangeOf(stream) != ColorRange::Limited) throw UsageError("ProRes takes only limited-range video");
    if (stream.fieldOrder > FieldOrder::Progressive && stream.height % (2 * macroblockSize) == 1) {
        throw UsageError(fmt::format(
            "decoders disagree about interlaced ProRes that is {} rows high; --size can make it {}",
            stream.height, stream.height + 1));
    }
}

FrameHeader headerFor(const VideoInfo& stream, const Profile& profile) {
    const PixelFormat& format = stream.format;
    return {.version = profile.chromaShift == 0 ? 1U : 0U,  // 6.4
            .encoder = "vlcn",
            .width = stream.width,
            .height = stream.height,
            .chromaShift = profile.chromaShift,
            .fieldOrder = std::max(stream.fieldOrder, FieldOrder::Progressive),
            .sampleAspect = stream.sampleAspect,
            .frameRate = stream.frameRate,
            .color = stream.color,
            .alphaBits = format.alpha ? 8 * format.bytesPerSample() : 0,
            .weights = profile.weights};
}

class ProResEncoder : public CodecEncoder {
public:
    ProResEncoder(gpu::Context& context, const VideoInfo& stream, const Profile& profile)
        : context_(context),
          stream_(stream),
          header_(headerFor(stream, profile)),
          grid_(header_.gridOf(0, log2LongestSlice)),
          slices_(grid_.columns * grid_.rows * header_.pictureCount()),
          tables_(context) {
        // Slice headers count, but for the size that only alpha needs.
        const uint64_t overhead = writeFrameHeader(header_, 0).size() + preambleBytes() + 6 * slices_;
        const uint64_t target = targetBytes(profile, stream.width, stream.height);
        common_ = {.scans = tables_.upload(header_.scans()).address(),
                   .ladder = tables_.upload(ladderOf(profile)).address(),
                   .grid = grid_,
                   .sliceCount = slices_,
                   .width = stream.width,
                   .heights = {header_.rowsOf(0, stream.height),
                               header_.rowsOf(header_.pictureCount() - 1, stream.height)},
                   // The headers of a tiny picture may take it over its target, rather than take all it has.
                   .budget = static_cast<uint32_t>(target - std::min(overhead, target / 4)),
                   .surveyCount = std::min(slices_, std::clamp(slices_ / 1024, 1U, 4U) * encodingLanes)};
        common_.surveyBudget = surveyShareOf(common_.budget);
        tables_.run();
    }

    // A packet is held twice, and alpha takes at most 18 bits a pixel.
    gpu::BatchPlan plan() const override {
        const uint64_t alpha =
            header_.alphaBits != 0 ? slices_ * (uint64_t{256 << log2LongestSlice} * 18 / 8) : 0;
        return {.items = framesToFill(context_, stream_, 11),
                .bytesPerItem = workspaceBytes() + 2 * (common_.budget + alpha + marginBytes()),
                .threads = 3};
    }

    std::vector<CodedFrame> encode(std::span<const Frame> frames, uint64_t /*firstIndex*/) override {
        gpu::Commands commands(context_);
        std::vector<gpu::Buffer> buffers;
        std::vector<FrameJob> jobs;
        for (const Frame& frame : frames)
            jobs.push_back(jobFor(frame, buffers.emplace_back(context_.allocate(workspaceBytes()))));
        jobs = allocateBytes(commands, jobs);

        std::vector<CodedFrame> packets;
        for (FrameJob& job : jobs) {
            const uint32_t size = preambleBytes() + job.sliceBytes;
            packets.push_back({writeFrameHeader(header_, size), context_.allocate(size)});
            job.packet = packets.back().body.address();
            job.rooms = buffers.emplace_back(context_.allocate(job.sliceBytes + marginBytes())).address();
        }
        write(commands, jobs);
        return packets;
    }

private:
    uint32_t blocksInSlice() const { return blocksInMacroblock(header_.chromaShift) << log2LongestSlice; }
    uint32_t preambleBytes() const { return header_.pictureCount() * pictureHeaderBytes + 2 * slices_; }
    uint64_t marginBytes() const { return uint64_t{roomMargin} * 4 * slices_; }
    uint64_t coefficientBytes() const { return uint64_t{slices_} * blocksInSlice() * 64 * sizeof(int16_t); }
    uint64_t measurementBytes() const {
        return uint64_t{slices_} * triedRungs * colorParts * sizeof(Measurement);
    }
    uint64_t workspaceBytes() const {
        return coefficientBytes() + measurementBytes() + slices_ * sizeof(Allotment);
    }

    uint32_t surveyShareOf(uint64_t budget) const {
        uint64_t surveyed = 0;
        for (uint32_t number = 0; number < common_.surveyCount; ++number) {
            surveyed +=
                1U << spanOf(grid_, surveyedSlice(number, common_.surveyCount, slices_) % grid_.columns)
                          .log2Length;
        }
        return budget * surveyed / (uint64_t{slices_ / grid_.columns} * grid_.macroblocks);
    }

    FrameJob jobFor(const Frame& frame, const gpu::Buffer& workspace) const {
        FrameJob job{.coefficients = workspace.address()};
        job.measurements = job.coefficients + coefficientBytes();
        job.allotments = job.measurements + measurementBytes();
        for (uint32_t number = 0; number < header_.pictureCount(); ++number) {
            job.pictures[number] = pictureOf(frame, {header_.firstRowOf(number), header_.pictureCount()});
        }
        return job;
    }

    gpu::Kernel kernel(const gpu::Shader& shader, Codes codes = Codes::Counted) const {
        return {shader,
                {header_.chromaShift, stream_.format.depth, header_.alphaBits, codes == Codes::Written,
                 header_.interlaced(), blocksInSlice()}};
    }

    /// Returns the jobs with their sizes.
    std::vector<FrameJob> allocateBytes(gpu::Commands& commands, const std::vector<FrameJob>& jobs) const {
        const gpu::Buffer table = commands.upload(jobs);
        EncodeArguments arguments = common_;
        arguments.jobs = table.address();
        const uint32_t count = jobs.size();
        const auto stage = [&](const gpu::Kernel& kernel, uint32_t across, uint32_t down) {
            commands.dispatch(kernel, arguments, {across, down, count});
            commands.barrier();
        };
        if (header_.alphaBits != 0)
            commands.dispatch(kernel(shaders::prores_encode_alpha), arguments, {writingGroups(), 1, count});
        stage(kernel(shaders::prores_transform), grid_.columns, slices_ / grid_.columns);
        stage(kernel(shaders::prores_survey), divideUp(common_.surveyCount, encodingLanes),
              colorParts * divideUp(surveyedRungs, triedRungs));
        stage(kernel(shaders::prores_aim), 1, 1);
        while (true) {
            stage(kernel(shaders::prores_measure), divideUp(slices_, encodingLanes), colorParts);
            stage(kernel(shaders::prores_allocate), 1, 1);
            const gpu::Buffer results = commands.download(table);
            commands.run();
            const std::span<const FrameJob> reached = results.as<FrameJob>();
            if (std::ranges::count(reached, windowSettled, &FrameJob::windowState) == count)
                return {reached.begin(), reached.end()};
        }
    }

    uint32_t writingGroups() const { return divideUp(slices_, encodingLanes * triedRungs); }

    void write(gpu::Commands& commands, const std::vector<FrameJob>& jobs) const {
        EncodeArguments arguments = common_;
        arguments.jobs = commands.upload(jobs).address();
        const uint32_t count = jobs.size();
        if (header_.alphaBits != 0)
            commands.dispatch(kernel(shaders::prores_encode_alpha, Codes::Written), arguments,
                              {writingGroups(), 1, count});
        commands.dispatch(kernel(shaders::prores_write, Codes::Written), arguments,
                          {writingGroups(), colorParts, count});
        commands.barrier();
        commands.dispatch(kernel(shaders::prores_assemble), arguments,
                          {grid_.columns, slices_ / grid_.columns, count});
        commands.run();
    }

    gpu::Context& context_;
    VideoInfo stream_;
    FrameHeader header_;
    SliceGrid grid_;
    uint32_t slices_;
    gpu::Commands tables_;  ///< Keeps what it uploaded.
    EncodeArguments common_{};
};

}  // namespace

std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream,
                                          const Settings& settings) {
    const Profile& profile = chooseProfile(settings, stream.format.alpha || stream.format.chromaShiftX == 0);
    checkEncodable(stream, profile);
    // Of H.273's codes that mean the same, RDD 36 has one.
    Color& color = stream.color;
    if (color.matrix == 5) color.matrix = 6;
    if (color.transfer == 6 || color.transfer == 14 || color.transfer == 15) color.transfer = 1;
    auto encoder = std::make_unique<ProResEncoder>(context, stream, profile);
    const FrameHeader header = headerFor(stream, profile);
    stream.fourcc = profile.fourcc;
    stream.fieldOrder = header.fieldOrder;
    stream.color.range = ColorRange::Limited;
    describeCoding(stream, header);
    return encoder;
}

}  // namespace vulcine::prores
