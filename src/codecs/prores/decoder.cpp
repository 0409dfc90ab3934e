// Decodes batches of ProRes frames. One shader reads the codes of every slice into lists of tokens,
// and another turns those into pixels.

#include <algorithm>

#include <fmt/format.h>

#include "codecs/prores/codec.hpp"
#include "codecs/prores/decode.h"
#include "codecs/prores/decode_alpha.comp.hpp"
#include "codecs/prores/decode_coefficients.comp.hpp"
#include "codecs/prores/reconstruct.comp.hpp"
#include "picture/conceal.hpp"
#include "picture/frames.hpp"
#include "util/math.hpp"

namespace vulcine::prores {
namespace {

constexpr uint64_t summaryBytes = 16;

/// One picture of a batch.
struct Job {
    DecodeTask* task;
    const FrameLayout* frame;
    uint32_t number;  ///< 1 for the second field.
    gpu::Buffer workspace;
    gpu::Buffer faults;

    const PictureLayout& layout() const { return frame->pictures[number]; }
    RowSet rows() const { return {frame->header.firstRowOf(number), frame->header.pictureCount()}; }
};

uint32_t sliceCount(const SliceGrid& grid) {
    return grid.columns * grid.rows;
}

const char* causeOf(uint32_t fault) {
    return fault == sliceIsCut             ? "it is cut off"
           : fault == sliceHeaderIsInvalid ? "its header is invalid"
           : fault == alphaIsInvalid       ? "its alpha is invalid"
                                           : "its coefficients are invalid";
}

class ProResDecoder : public CodecDecoder {
public:
    ProResDecoder(gpu::Context& context, VideoInfo stream, uint32_t reduction)
        : context_(context), stream_(std::move(stream)), blockSize_(8 / reduction) {}

    gpu::BatchPlan plan() const override {
        const uint64_t macroblocks =
            uint64_t{divideUp(stream_.width, macroblockSize)} * (stream_.height / macroblockSize + 2);
        return {.items = framesToFill(context_, stream_, 6),
                .bytesPerItem = macroblocks * (tokenBytes() + 2 * summaryBytes),
                .threads = 3};
    }

    std::any parse(std::span<const uint8_t> packet) const override {
        const FrameHeader header = readFrameHeader(packet);
        checkSamePicture(stream_, header.width, header.height, formatOf(header, stream_));
        return readFrameLayout(packet);
    }

    void decode(std::span<DecodeTask> tasks) override {
        std::vector<Job> jobs;
        for (DecodeTask& task : tasks) {
            const auto& frame = std::any_cast<const FrameLayout&>(task.header);
            for (uint32_t number = 0; number < frame.pictures.size(); ++number)
                jobs.push_back({&task, &frame, number});
        }
        gpu::Commands commands(context_);
        record(commands, jobs);
        commands.run();
        for (const Job& job : jobs) conceal(commands, job.task->frame, listDamage(job), job.rows());
        commands.run();
    }

private:
    /// For each macroblock.
    uint64_t tokenBytes() const {
        return blocksInMacroblock(stream_.format.chromaShiftX) * tokenRoomOf(blockSize_) * sizeof(uint32_t);
    }

    void record(gpu::Commands& commands, std::vector<Job>& jobs) const {
        std::vector<uint32_t> starts;
        std::vector<uint16_t> scans;
        SliceGrid largest{};
        for (const Job& job : jobs) {
            const PictureLayout& layout = job.layout();
            starts.insert(starts.end(), layout.sliceStarts.begin(), layout.sliceStarts.end());
            std::ranges::copy(job.frame->header.scans(), std::back_inserter(scans));
            largest.columns = std::max(largest.columns, layout.grid.columns);
            largest.rows = std::max(largest.rows, layout.grid.rows);
        }
        Address nextStarts = commands.upload(starts).address();
        Address nextScans = commands.upload(scans).address();
        std::vector<CodedPicture> pictures;
        for (Job& job : jobs) {
            pictures.push_back(prepare(job, nextStarts, nextScans));
            nextStarts += job.layout().sliceStarts.size() * sizeof(uint32_t);
            nextScans += scans.size() / jobs.size() * sizeof(uint16_t);
        }

        const DecodeArguments arguments{commands.upload(pictures).address()};
        const uint32_t count = pictures.size();
        const uint32_t groups = divideUp(sliceCount(largest), decodingLanes);
        const uint32_t alphaBits = jobs[0].frame->header.alphaBits;
        const std::vector<uint32_t> constants{
            stream_.format.chromaShiftX, blockSize_, stream_.format.depth, alphaBits,
            blocksInMacroblock(stream_.format.chromaShiftX) << log2LongestSlice};
        if (alphaBits != 0)
            commands.dispatch({shaders::prores_decode_alpha, constants}, arguments, {groups, count});
        commands.dispatch({shaders::prores_decode_coefficients, constants}, arguments,
                          {groups, count, colorParts});
        commands.barrier();
        commands.dispatch({shaders::prores_reconstruct, constants}, arguments,
                          {largest.columns, largest.rows, count});
    }

    /// Allocates what a picture needs. Faults are rare, so shaders write them straight to the host.
    CodedPicture prepare(Job& job, Address sliceStarts, Address scans) const {
        const SliceGrid& grid = job.layout().grid;
        const uint64_t summaries = sliceCount(grid) * summaryBytes;
        job.workspace = context_.allocate(summaries + tokenBytes() * grid.macroblocks * grid.rows);
        job.faults = context_.allocate(sliceCount(grid), gpu::Memory::Pinned);
        std::ranges::fill(job.faults.bytes(), 0);
        const FrameHeader& header = job.frame->header;
        const Frame& frame = job.task->frame;
        return {.target = pictureOf(frame, job.rows()),
                .packet = job.task->packet.address(),
                .sliceStarts = sliceStarts,
                .scans = scans,
                .tokens = job.workspace.address() + summaries,
                .summaries = job.workspace.address(),
                .faults = job.faults.address(),
                .grid = grid,
                .end = job.layout().end,
                .codedRows = header.rowsOf(job.number, header.height),
                .width = frame.width,
                .height = header.rowsOf(job.number, frame.height)};
    }

    /// Adds a picture's faults to its frame's damage, and returns where they are.
    std::vector<Rectangle> listDamage(const Job& job) const {
        const SliceGrid& grid = job.layout().grid;
        const uint32_t before = job.number == 0 ? 0 : sliceCount(job.frame->pictures[0].grid);
        const uint32_t side = 2 * blockSize_;
        const std::span<const uint8_t> faults = job.faults.as<uint8_t>();
        std::vector<Rectangle> lost;
        for (uint32_t slice = 0; slice < faults.size(); ++slice) {
            if (faults[slice] == 0) continue;
            const SliceSpan span = spanOf(grid, slice % grid.columns);
            const uint32_t row = slice / grid.columns;
            lost.push_back({span.first * side, row * side, side << span.log2Length, side});
            job.task->frame.damage.push_back(
                {before + slice,
                 fmt::format("{} (at x {}, y {})", causeOf(faults[slice]), span.first * macroblockSize,
                             row * macroblockSize * job.rows().step + job.rows().first)});
        }
        return lost;
    }

    gpu::Context& context_;
    VideoInfo stream_;
    uint32_t blockSize_;  ///< As it is decoded.
};

}  // namespace

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream,
                                          uint32_t reduction) {
    return std::make_unique<ProResDecoder>(context, stream, reduction);
}

}  // namespace vulcine::prores
