#include "codecs/apv/syntax.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "util/math.hpp"

namespace vulcine::apv {
namespace {

constexpr uint32_t signature = 0x61507631;  // aPv1

// 5.3.3
constexpr uint32_t primaryFrameUnit = 1;
constexpr std::array otherFrameUnits{2U, 25U, 26U, 27U};
constexpr uint32_t metadataUnit = 66;
constexpr uint32_t unitHeaderBytes = 4;

// 5.3.6
constexpr uint32_t chroma400 = 0;
constexpr uint32_t chroma422 = 2;
constexpr uint32_t chroma444 = 3;
constexpr uint32_t chroma4444 = 4;

/// As many as tile_index can count.
constexpr uint32_t mostTiles = 1 << 16;

/// 5.3.2
struct Unit {
    uint32_t type;
    uint32_t group;
    ByteSpan payload;
};

PixelFormat formatOf(uint32_t chroma, uint32_t depth) {
    if (depth < 10 || depth > 16) throw DataError(fmt::format("APV has no depth of {} bits", depth));
    if (chroma == chroma400) return {ColorModel::Gray, depth};
    if (chroma < chroma422 || chroma > chroma4444)
        throw DataError(fmt::format("APV has no chroma format {}", chroma));
    return {ColorModel::YCbCr, depth, chroma == chroma4444, chroma == chroma422 ? 1U : 0U};
}

uint32_t chromaOf(const PixelFormat& format) {
    if (format.model == ColorModel::Gray) return chroma400;
    return format.alpha ? chroma4444 : format.chromaShiftX == 1 ? chroma422 : chroma444;
}

/// 5.3.6
void readFrameInfo(FieldReader& fields, FrameHeader& header) {
    header.profile = fields.read(8);
    header.level = fields.read(8);
    header.band = fields.read(8) >> 5;
    header.width = fields.read(24);
    header.height = fields.read(24);
    checkPictureSize(header.width, header.height);
    const uint32_t chroma = fields.read(4);
    header.format = formatOf(chroma, fields.read(4) + 8);
    fields.read(16);  // capture_time_distance, and reserved.
}

/// 5.3.8. The sizes of tiles that may follow only repeat those before each tile.
void readTileInfo(FieldReader& fields, FrameHeader& header) {
    header.tileColumns = fields.read(20);
    header.tileRows = fields.read(20);
    if (header.tileColumns == 0 || header.tileRows == 0 || header.grid().count() > mostTiles)
        throw DataError("the size of the tiles is invalid");
    for (uint32_t sizes = fields.read(1) * header.grid().count(); sizes > 0; --sizes) fields.read(32);
}

/// 5.3.5
FrameHeader readFrameHeader(FieldReader& fields) {
    FrameHeader header;
    readFrameInfo(fields, header);
    fields.read(8);
    header.color.range = ColorRange::Limited;
    if (fields.read(1) != 0) {
        for (const auto tag : {&Color::primaries, &Color::transfer, &Color::matrix})
            header.color.*tag = static_cast<int>(fields.read(8));
        if (fields.read(1) != 0) header.color.range = ColorRange::Full;
    }
    header.weights.resize(fields.read(1) * header.format.planeCount());
    for (Weights& weights : header.weights) {
        for (uint8_t& weight : weights) weight = fields.read(8);
        if (std::ranges::count(weights, 0) != 0) throw DataError("a quantisation matrix holds a zero");
    }
    readTileInfo(fields, header);
    fields.read(8);
    return header;
}

std::vector<uint8_t> writeFrameHeader(const FrameHeader& header) {
    FieldWriter fields;
    fields.write(8, header.profile);
    fields.write(8, header.level);
    fields.write(8, header.band << 5);
    fields.write(24, header.width);
    fields.write(24, header.height);
    fields.write(4, chromaOf(header.format));
    fields.write(4, header.format.depth - 8);
    fields.write(24, 0);
    const Color& color = header.color;
    const bool full = color.range == ColorRange::Full;
    const bool described = full || Color{color.primaries, color.transfer, color.matrix} != Color{};
    fields.write(1, described);
    if (described) {
        for (const int code : {color.primaries, color.transfer, color.matrix}) fields.write(8, code);
        fields.write(1, full);
    }
    fields.write(1, !header.weights.empty());
    for (const Weights& weights : header.weights) fields.append(weights);
    fields.write(20, header.tileColumns);
    fields.write(20, header.tileRows);
    fields.write(1 + 8, 0);
    return fields.bytes();
}

/// 5.3.1. The last unit may be cut short.
std::vector<Unit> readUnits(ByteSpan packet) {
    FieldReader start(packet);
    if (start.read(32) != signature && start.read(32) != signature)
        throw DataError("the frame lacks APV's signature");
    std::vector<Unit> units;
    for (ByteSpan rest = start.rest(); rest.size() >= 4 + unitHeaderBytes;) {
        FieldReader fields(rest);
        const uint32_t size = fields.read(32);
        if (size < unitHeaderBytes) break;
        const uint32_t type = fields.read(8);
        const uint32_t group = fields.read(16);
        const bool reserved = fields.read(8) != 0;
        const ByteSpan payload =
            fields.rest().first(std::min<size_t>(size - unitHeaderBytes, fields.rest().size()));
        if (!reserved) units.push_back({type, group, payload});
        rest = fields.rest().subspan(payload.size());
    }
    return units;
}

/// `later` bytes of it are yet to come.
void writeUnit(FieldWriter& fields, uint32_t type, ByteSpan payload, uint32_t later) {
    constexpr uint32_t group = 1;
    fields.write(32, unitHeaderBytes + payload.size() + later);
    fields.write(32, type << 24 | group << 8);
    fields.append(payload);
}

struct FoundTile {
    uint32_t index;
    CodedTile tile;
    ByteSpan after;
};

/// 5.3.12 and 5.3.13: the tile at the start of `bytes`, if there is a whole one with a valid header.
std::optional<FoundTile> readTile(ByteSpan bytes, const PixelFormat& format) {
    const uint32_t headerBytes = tileHeaderBytes(format.planeCount());
    if (bytes.size() < 4 + headerBytes) return std::nullopt;
    FieldReader fields(bytes);
    const uint32_t size = fields.read(32);
    if (fields.read(16) != headerBytes || size < headerBytes || size > bytes.size() - 4) return std::nullopt;
    FoundTile found{.index = fields.read(16), .after = bytes.subspan(size_t{4} + size)};
    ByteSpan data = bytes.subspan(4 + headerBytes, size - headerBytes);
    for (uint32_t component = 0; component < format.planeCount(); ++component) {
        const uint32_t streamSize = fields.read(32);
        if (streamSize == 0 || streamSize > data.size()) return std::nullopt;
        found.tile.streams[component] = data.first(streamSize);
        data = data.subspan(streamSize);
    }
    for (uint32_t component = 0; component < format.planeCount(); ++component)
        found.tile.qps[component] = fields.read(8);
    if (std::ranges::max(found.tile.qps) > coarsestQp(format.depth)) return std::nullopt;
    return found;
}

/// Looks for the header of any tile from `first` up to `end`. One whose successor disagrees with its number
/// is passed over.
std::optional<FoundTile> searchTile(ByteSpan bytes, const PixelFormat& format, uint32_t first, uint32_t end) {
    for (; !bytes.empty(); bytes = bytes.subspan(1)) {
        const auto found = readTile(bytes, format);
        if (!found || found->index < first || found->index >= end) continue;
        const auto successor = readTile(found->after, format);
        if (!successor || successor->index > found->index) return found;
    }
    return std::nullopt;
}

}  // namespace

uint32_t TileGrid::across() const {
    return divideUp(frameColumns, tileColumns);
}

uint32_t TileGrid::down() const {
    return divideUp(frameRows, tileRows);
}

Tile TileGrid::at(uint32_t index) const {
    const uint32_t left = index % across() * tileColumns;
    const uint32_t top = index / across() * tileRows;
    return {left, top, std::min(tileColumns, frameColumns - left), std::min(tileRows, frameRows - top)};
}

TileGrid FrameHeader::grid() const {
    return {divideUp(width, macroblockSize), divideUp(height, macroblockSize), tileColumns, tileRows};
}

AccessUnit readAccessUnit(ByteSpan packet) {
    const std::vector<Unit> units = readUnits(packet);
    const auto primary = std::ranges::find(units, primaryFrameUnit, &Unit::type);
    if (primary == units.end()) throw DataError("the access unit holds no primary frame");
    FieldReader fields(primary->payload);
    AccessUnit result;
    result.header = readFrameHeader(fields);
    result.tiles = fields.rest();
    for (const Unit& unit : units) {
        if (unit.type == metadataUnit && (unit.group == primary->group || unit.group == 0))
            readMetadata(unit.payload, result.metadata);
        if (std::ranges::count(otherFrameUnits, unit.type) != 0) result.hasOtherFrames = true;
    }
    return result;
}

std::vector<std::optional<CodedTile>> findTiles(const AccessUnit& unit) {
    const PixelFormat& format = unit.header.format;
    std::vector<std::optional<CodedTile>> tiles(unit.header.grid().count());
    ByteSpan expected = unit.tiles;
    ByteSpan unproven = unit.tiles;  // The size of the last tile may be what is wrong.
    for (uint32_t next = 0; next < tiles.size();) {
        auto found = readTile(expected, format);
        if (!found || found->index != next) found = searchTile(unproven, format, next, tiles.size());
        if (!found) break;
        tiles[found->index] = found->tile;
        next = found->index + 1;
        expected = found->after;
        unproven = {found->tile.streams[0].begin(), unit.tiles.end()};
    }
    return tiles;
}

std::vector<uint8_t> writePreamble(const FrameHeader& header, uint32_t tileBytes) {
    FieldWriter fields;
    fields.write(32, signature);
    writeUnit(fields, primaryFrameUnit, writeFrameHeader(header), tileBytes);
    return fields.bytes();
}

// Metadata follows its frame, since FFmpeg does not recognise a stream that starts with it.
std::vector<uint8_t> writeTrailer(const Metadata& metadata) {
    FieldWriter fields;
    if (const auto payload = writeMetadata(metadata); !payload.empty())
        writeUnit(fields, metadataUnit, payload, 0);
    return fields.bytes();
}

}  // namespace vulcine::apv
