#include <algorithm>

#include <fmt/format.h>

#include "codecs/prores_raw/codec.hpp"
#include "codecs/prores_raw/frame_header.hpp"
#include "codecs/prores_raw/read_streams.comp.hpp"
#include "codecs/prores_raw/transform.comp.hpp"
#include "picture/conceal.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::prores_raw {
namespace {

struct ParsedFrame {
    FrameHeader header;
    Sensor::Tags changedTags;
};

const ParsedFrame& parsedOf(const DecodeTask& task) {
    return std::any_cast<const ParsedFrame&>(task.header);
}

std::string causeOf(const Tile& tile, uint32_t fault) {
    const char* what = tile.offset == 0         ? "lies past the frame's end"
                       : fault == badTileHeader ? "has an invalid header"
                                                : "has invalid codes";
    return fmt::format("the tile at {},{} {}", tile.column * squareSide, tile.row * squareSide, what);
}

/// Lists the tiles that have a fault in any stream, and records their concealment.
void noteDamage(gpu::Commands& commands, DecodeTask& task, std::span<const uint32_t> faultsByTile) {
    std::vector<Rectangle> lost;
    for (uint32_t index = 0; index < faultsByTile.size(); ++index) {
        if (faultsByTile[index] == noFault) continue;
        const Tile& tile = parsedOf(task).header.tiles[index];
        task.frame.damage.push_back({index, causeOf(tile, faultsByTile[index] & 0xFF)});
        lost.push_back(
            {tile.column * squareSide, tile.row * squareSide / 2, tile.squares * squareSide, squareSide / 2});
    }
    for (const uint32_t parity : {0, 1}) conceal(commands, task.frame, lost, {parity, 2});
}

class ProResRawDecoder : public CodecDecoder {
public:
    ProResRawDecoder(gpu::Context& context, const VideoInfo& stream)
        : context_(context),
          stream_(stream),
          sensor_(Sensor::of(stream)),
          columns_(divideUp(stream.width, squareSide)),
          rows_(divideUp(stream.height, squareSide)),
          stripsPerRow_(divideUp(columns_, squaresPerStrip)) {}

    gpu::BatchPlan plan() const override {
        // So many subgroups take turns, to hide their waits for memory. A camera's tile is about a strip.
        constexpr uint64_t subgroupsInTurn = 12;
        const uint64_t streams = uint64_t{stripsPerRow_} * rows_ * placeCount;
        return {.items = framesForLanes(context_, subgroupsInTurn, streams, 64),
                .bytesPerItem = stripsSize() + (sizeof(Tile) + placeCount) * columns_ * rows_,
                .threads = 3};
    }

    std::any parse(std::span<const uint8_t> packet) const override {
        ParsedFrame parsed{readFrameHeader(packet)};
        const FrameHeader& header = parsed.header;
        checkSamePicture(stream_, header.width, header.height, mosaicFormat);
        if (header.sensor.redPlace != sensor_.redPlace || header.sensor.crop != sensor_.crop ||
            header.sensor.toXyz.has_value() != sensor_.toXyz.has_value()) {
            throw DataError("the mosaic's pattern or crop changes, or its matrix comes or goes");
        }
        parsed.changedTags = header.tags();
        std::erase_if(parsed.changedTags, [&](const auto& tag) {
            return stream_.tags.contains(tag.first) && stream_.tags.at(tag.first) == tag.second;
        });
        if (!parsed.changedTags.empty()) Sensor::of(stream_, parsed.changedTags);  // Checks them.
        return parsed;
    }

    void decode(std::span<DecodeTask> tasks) override {
        size_t mostTiles = 0;
        for (const DecodeTask& task : tasks)
            mostTiles = std::max(mostTiles, parsedOf(task).header.tiles.size());
        const gpu::Buffer faults = context_.allocate(tasks.size() * mostTiles * placeCount);

        gpu::Commands commands(context_);
        std::vector<gpu::Buffer> strips;
        std::vector<FrameJob> jobs;
        for (const DecodeTask& task : tasks) {
            FrameJob job = jobFor(commands, task);
            job.strips = strips.emplace_back(context_.allocate(stripsSize())).address();
            job.faults = faults.address() + jobs.size() * mostTiles * placeCount;
            jobs.push_back(job);
        }
        recordShaders(commands, jobs, mostTiles);
        const gpu::Buffer found = commands.download(faults);
        commands.run();

        for (size_t i = 0; i < tasks.size(); ++i) {
            tasks[i].frame.tags = parsedOf(tasks[i]).changedTags;
            noteDamage(commands, tasks[i], found.as<uint32_t>().subspan(i * mostTiles, jobs[i].tileCount));
        }
        commands.run();
    }

private:
    uint64_t stripsSize() const { return uint64_t{stripBytes} * stripsPerRow_ * rows_; }

    /// All but its working memory.
    static FrameJob jobFor(gpu::Commands& commands, const DecodeTask& task) {
        const FrameHeader& header = parsedOf(task).header;
        FrameJob job{.packet = task.packet.address(),
                     .tiles = commands.upload(header.tiles).address(),
                     .plane = task.frame.planes[0].address,
                     .tileCount = static_cast<uint32_t>(header.tiles.size()),
                     .stride = task.frame.planes[0].stride,
                     .redPlace = header.sensor.redPlace};
        std::ranges::transform(interlacedScan, job.weights, [&](uint32_t i) { return header.weights[i]; });
        std::ranges::copy(header.curve, job.curve);
        return job;
    }

    void recordShaders(gpu::Commands& commands, const std::vector<FrameJob>& jobs, size_t mostTiles) const {
        const BatchArguments arguments{commands.upload(jobs).address(), stream_.width, stream_.height,
                                       stripsPerRow_};
        gpu::Grid grid = gpu::Grid::linear(divideUp(mostTiles, tilesPerGroup));
        grid.z = jobs.size();
        commands.dispatch(shaders::prores_raw_read_streams, arguments, grid);
        commands.barrier();
        commands.dispatch(shaders::prores_raw_transform, arguments,
                          {divideUp(columns_, squaresPerGroup), rows_, grid.z});
    }

    gpu::Context& context_;
    VideoInfo stream_;
    Sensor sensor_;
    uint32_t columns_;  ///< Of squares.
    uint32_t rows_;
    uint32_t stripsPerRow_;
};

}  // namespace

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream) {
    return std::make_unique<ProResRawDecoder>(context, stream);
}

}  // namespace vulcine::prores_raw
