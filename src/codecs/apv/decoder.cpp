// Decodes batches of APV frames. One shader reads the codes of every stream into lists of tokens, and another
// turns those into pixels.

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "codecs/apv/codec.hpp"
#include "codecs/apv/decode.h"
#include "codecs/apv/md5.hpp"
#include "codecs/apv/read_streams.comp.hpp"
#include "codecs/apv/reconstruct.comp.hpp"
#include "picture/conceal.hpp"
#include "picture/frames.hpp"
#include "util/math.hpp"

namespace vulcine::apv {
namespace {

/// A submission ends after this many tokens of each stream, which take a GPU about a twentieth of a second.
constexpr uint32_t submissionTokens = 1 << 18;

/// A batch has this many subgroups of streams for each that the device runs at once.
constexpr uint64_t subgroupsInTurn = 2;

/// The pictures whose hashes are being checked may take this much host memory.
constexpr uint64_t mostBytesHashed = 512 << 20;

/// No block takes less than 8/3 bits a token.
constexpr uint64_t mostTokensInByte = 3;

/// What the host makes of a packet.
struct ParsedFrame {
    TileGrid grid;
    Metadata metadata;
    std::vector<uint16_t> scans;
    /// By component, so that neighbouring lanes have much the same work. Their addresses count from the start
    /// of the packet, the workspace and the faults.
    std::vector<CodedStream> streams;
    std::vector<uint8_t> faults;  ///< For each tile.
    uint64_t workspaceBytes = 0;
    uint32_t mostChunks = 0;
};

/// One frame of a batch.
struct Job {
    DecodeTask* task;
    const ParsedFrame* parsed;
    gpu::Buffer workspace;
    gpu::Buffer faults;
    Address streams = 0;
    Address scans = 0;
};

std::vector<uint16_t> scansOf(const FrameHeader& header) {
    std::vector<uint16_t> scans;
    for (uint32_t component = 0; component < header.format.planeCount(); ++component) {
        for (const uint32_t place : zigZagScan)
            scans.push_back((header.weights.empty() ? flatWeight : header.weights[component][place]) << 8 |
                            place);
    }
    return scans;
}

/// What a tile and a region share, counted from the region's corner.
std::optional<Rectangle> overlapOf(const Tile& tile, const Rectangle& region) {
    const uint32_t left = std::max(tile.left * macroblockSize, region.x);
    const uint32_t top = std::max(tile.top * macroblockSize, region.y);
    const uint32_t right = std::min((tile.left + tile.columns) * macroblockSize, region.x + region.width);
    const uint32_t bottom = std::min((tile.top + tile.rows) * macroblockSize, region.y + region.height);
    if (left >= right || top >= bottom) return std::nullopt;
    return Rectangle{left - region.x, top - region.y, right - left, bottom - top};
}

/// Few streams are spread over as many subgroups as the device can keep busy, since a lane waits whenever
/// another of its subgroup fetches bits.
uint32_t lanesPerGroup(const gpu::Context& context, uint32_t streams) {
    return std::min(
        {std::bit_ceil(divideUp(streams, context.concurrentSubgroups())), context.info().subgroupSize, 64U});
}

class ApvDecoder : public CodecDecoder {
public:
    ApvDecoder(gpu::Context& context, VideoInfo stream, const Rectangle& region)
        : context_(context),
          stream_(std::move(stream)),
          region_(region),
          hashing_(std::clamp<uint64_t>(mostBytesHashed / (2 * codedSamples(stream_)), 1,
                                        ThreadPool::defaultSize())) {}

    /// For the usual tiles of 256x256.
    gpu::BatchPlan plan() const override {
        const uint64_t streams = uint64_t{divideUp(region_.width, 256)} * divideUp(region_.height, 256) *
                                 stream_.format.planeCount();
        return {.items = framesForLanes(context_, subgroupsInTurn, streams),
                .bytesPerItem = codedSamples(stream_) / 256,
                .threads = 3};
    }

    uint64_t workingBytes(std::span<const uint8_t> packet) const override {
        return sizeof(uint32_t) * std::min(codedSamples(stream_), mostTokensInByte * packet.size());
    }

    std::any parse(std::span<const uint8_t> packet) const override {
        const AccessUnit unit = readAccessUnit(packet);
        const FrameHeader& header = unit.header;
        checkSamePicture(stream_, header.width, header.height, header.format);
        const auto tiles = findTiles(unit);
        ParsedFrame frame{.grid = header.grid(), .metadata = unit.metadata};
        frame.scans = scansOf(header);
        frame.faults.resize(tiles.size());
        for (uint32_t component = 0; component < header.format.planeCount(); ++component) {
            for (uint32_t index = 0; index < tiles.size(); ++index) {
                if (!overlapOf(frame.grid.at(index), region_)) continue;
                if (const auto& tile = tiles[index]) {
                    addStream(frame, packet, index, *tile, component);
                } else {
                    frame.faults[index] = tileIsMissing;
                }
            }
        }
        return frame;
    }

    void decode(std::span<DecodeTask> tasks) override {
        gpu::Commands commands(context_);
        std::vector<Job> jobs;
        std::vector<CodedStream> streams;
        std::vector<uint16_t> scans;
        for (DecodeTask& task : tasks) {
            const Job& job = jobs.emplace_back(prepare(task, streams));
            std::ranges::copy(job.parsed->scans, std::back_inserter(scans));
        }
        Address nextScans = commands.upload(scans).address();
        Address nextStreams = commands.upload(streams).address();
        const gpu::Buffer states = context_.allocate(streams.size() * sizeof(ReadingState));
        readStreams(commands, streams, {nextStreams, states.address(), sampleFormatOf(stream_)});
        for (Job& job : jobs) {
            job.scans = std::exchange(nextScans, nextScans + job.parsed->scans.size() * sizeof(uint16_t));
            job.streams =
                std::exchange(nextStreams, nextStreams + job.parsed->streams.size() * sizeof(CodedStream));
            reconstruct(commands, job, pictureOf(job.task->frame), region_);
        }
        commands.run();
        for (const Job& job : jobs) conceal(commands, job.task->frame, listDamage(job));
        commands.run();
        checkHashes(jobs);
        for (const Job& job : jobs) passOnMetadata(job.parsed->metadata, job.task->frame);
    }

private:
    void addStream(ParsedFrame& frame, ByteSpan packet, uint32_t index, const CodedTile& coded,
                   uint32_t component) const {
        const ByteSpan data = coded.streams[component];
        const Tile tile = frame.grid.at(index);
        const uint32_t blocks = blocksInTile(tile, stream_.format.shiftX(component));
        const uint32_t chunks = divideUp(blocks, chunkBlocks);
        const uint64_t tokenRoom =
            roundUp(std::min(uint64_t{64} * blocks, mostTokensInByte * data.size()) + 1, 4);
        frame.streams.push_back({.data = static_cast<Address>(data.data() - packet.data()),
                                 .tokens = frame.workspaceBytes,
                                 .chunkEnds = frame.workspaceBytes + tokenRoom * sizeof(uint32_t),
                                 .fault = index,
                                 .tile = tile,
                                 .size = static_cast<uint32_t>(data.size()),
                                 .tokenRoom = static_cast<uint32_t>(tokenRoom),
                                 .component = component,
                                 .qp = coded.qps[component]});
        frame.workspaceBytes += (tokenRoom + roundUp(chunks, 4)) * sizeof(uint32_t);
        frame.mostChunks = std::max(frame.mostChunks, chunks);
    }

    /// Allocates what a frame needs, and lists its streams. Faults are rare, so shaders write them straight
    /// to the host.
    Job prepare(DecodeTask& task, std::vector<CodedStream>& streams) const {
        Job job{&task, &std::any_cast<const ParsedFrame&>(task.header)};
        job.workspace = context_.allocate(job.parsed->workspaceBytes);
        job.faults = context_.allocate(job.parsed->faults.size(), gpu::Memory::Pinned);
        std::ranges::copy(job.parsed->faults, job.faults.bytes().data());
        const Address packet = task.packet.address();
        const Address workspace = job.workspace.address();
        const Address faults = job.faults.address();
        for (CodedStream stream : job.parsed->streams) {
            stream.data += packet;
            stream.tokens += workspace;
            stream.chunkEnds += workspace;
            stream.fault += faults;
            streams.push_back(stream);
        }
        return job;
    }

    void readStreams(gpu::Commands& commands, const std::vector<CodedStream>& streams,
                     ReadArguments arguments) const {
        if (streams.empty()) return;
        arguments.streamCount = streams.size();
        const uint32_t lanes = lanesPerGroup(context_, streams.size());
        const gpu::Kernel kernel{shaders::apv_read_streams, {lanes, lanes}};
        const uint32_t longest = std::ranges::max(streams, {}, &CodedStream::tokenRoom).tokenRoom;
        for (; arguments.firstToken < longest; arguments.firstToken = arguments.endToken) {
            if (arguments.firstToken != 0) commands.run();
            arguments.endToken = arguments.firstToken + submissionTokens;
            commands.dispatch(kernel, arguments, gpu::Grid::linear(divideUp(arguments.streamCount, lanes)));
        }
        commands.barrier();
    }

    void reconstruct(gpu::Commands& commands, const Job& job, const Picture& target,
                     const Rectangle& part) const {
        const uint32_t streams = job.parsed->streams.size();
        if (streams == 0) return;
        const ReconstructArguments arguments{
            target, job.streams, job.scans,  sampleFormatOf(stream_), streams, job.parsed->mostChunks, part.x,
            part.y, part.width,  part.height};
        commands.dispatch({shaders::apv_reconstruct, {part.x % macroblockSize == 0}}, arguments,
                          gpu::Grid::linear(uint64_t{streams} * arguments.chunksEach));
    }

    /// Adds the faults of tiles to their frame's damage, and returns where they are.
    std::vector<Rectangle> listDamage(const Job& job) const {
        const std::span<const uint8_t> faults = job.faults.as<uint8_t>();
        std::vector<Rectangle> lost;
        for (uint32_t index = 0; index < faults.size(); ++index) {
            if (faults[index] == 0) continue;
            const Tile tile = job.parsed->grid.at(index);
            if (const auto overlap = overlapOf(tile, region_)) lost.push_back(*overlap);
            job.task->frame.damage.push_back(
                {index, fmt::format("the tile at x {}, y {} {}", tile.left * macroblockSize,
                                    tile.top * macroblockSize,
                                    faults[index] == coefficientsAreInvalid
                                        ? "has invalid coefficients"
                                        : "is cut off or has an invalid header")});
        }
        return lost;
    }

    /// MD5 is serial, so it is work for the host's cores.
    void checkHashes(const std::vector<Job>& jobs) {
        if (region_.width != stream_.width || region_.height != stream_.height) return;
        std::vector<std::future<void>> checks;
        for (const Job& job : jobs) {
            if (job.parsed->metadata.frameHash.empty() || !job.task->frame.damage.empty()) continue;
            checks.push_back(hashing_.submit([this, &job] {
                if (hashOf(job) != job.parsed->metadata.frameHash)
                    job.task->frame.damage.push_back({.cause = "the picture does not match its MD5"});
            }));
        }
        for (const auto& check : checks) check.wait();
        for (auto& check : checks) check.get();
    }

    /// It covers whole macroblocks, which frames do not hold, so the picture is made again in host memory.
    /// OpenAPV pads every row, even of chroma, with zeros to a multiple of 16 samples.
    std::vector<uint8_t> hashOf(const Job& job) const {
        const Rectangle coded{0, 0, roundUp(stream_.width, macroblockSize),
                              roundUp(stream_.height, macroblockSize)};
        gpu::Commands commands(context_);
        Picture picture{};
        std::vector<gpu::Buffer> planes;
        for (uint32_t plane = 0; plane < stream_.format.planeCount(); ++plane) {
            picture.strides[plane] =
                2 * roundUp(stream_.format.planeWidth(plane, coded.width), macroblockSize);
            planes.push_back(
                context_.allocate(uint64_t{picture.strides[plane]} * coded.height, gpu::Memory::Pinned));
            picture.planes[plane] = planes.back().address();
            commands.fill(planes.back(), 0);
        }
        commands.barrier();
        reconstruct(commands, job, picture, coded);
        commands.run();
        std::vector<uint8_t> hash;
        for (const gpu::Buffer& plane : planes)
            std::ranges::copy(md5OfBlocks(plane.as<uint8_t>()), std::back_inserter(hash));
        return hash;
    }

    static void passOnMetadata(const Metadata& metadata, Frame& frame) {
        if (!metadata.t35.empty()) frame.tags[t35Tag] = metadata.t35;
        if (metadata.damaged) frame.damage.push_back({.cause = "the metadata is invalid"});
    }

    gpu::Context& context_;
    VideoInfo stream_;
    Rectangle region_;
    ThreadPool hashing_;
};

}  // namespace

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream,
                                          const Rectangle& region) {
    return std::make_unique<ApvDecoder>(context, stream, region);
}

}  // namespace vulcine::apv
