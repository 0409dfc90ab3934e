#include "codecs/prores_raw/frame_header.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "util/big_endian.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::prores_raw {
namespace {

constexpr uint32_t frameTag = 0x70727266;  // prrf
constexpr uint32_t blackLevel = 256;
constexpr uint32_t hasWeights = 1 << 0;
constexpr uint32_t hasCurve = 1 << 4;

/// Takes big-endian fields from the front of some bytes.
class Fields {
public:
    explicit Fields(std::span<const uint8_t> bytes) : rest_(bytes) {}

    size_t left() const { return rest_.size(); }

    std::span<const uint8_t> bytes(size_t count) {
        if (count > rest_.size()) throw DataError("the frame's header is cut short");
        const auto taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    uint32_t number(size_t size) { return bigEndianOf(bytes(size)); }

    double real() { return std::bit_cast<float>(number(4)); }

private:
    std::span<const uint8_t> rest_;
};

/// A factor of 0 was not set.
double readFactor(Fields& fields) {
    const double factor = fields.real();
    return factor != 0 ? factor : 1;
}

Sensor readSensor(Fields& fields) {
    Sensor sensor;
    for (uint32_t* margin : {&sensor.crop.left, &sensor.crop.right, &sensor.crop.top, &sensor.crop.bottom}) {
        *margin = fields.number(1);
    }
    sensor.redPlace = fields.number(2) % placeCount;
    sensor.black = blackLevel;
    sensor.white = std::min(blackLevel + fields.number(2), 65535U);
    sensor.whiteBalance.front() = readFactor(fields);
    sensor.whiteBalance.back() = readFactor(fields);
    for (auto& row : sensor.toXyz.emplace()) {
        for (double& entry : row) entry = fields.real();
    }
    if (sensor.toXyz == Matrix{}) sensor.toXyz.reset();
    sensor.gain = readFactor(fields);
    return sensor;
}

void readCoding(Fields& fields, FrameHeader& header) {
    const uint32_t flags = fields.number(2);
    header.squaresPerTile = 1U << (flags >> 1 & 7);
    if (header.squaresPerTile > 16) throw DataError("the frame's tiles are wider than ProRes RAW allows");
    for (uint8_t& weight : header.weights) weight = (flags & hasWeights) != 0 ? fields.number(1) : 1;
    if ((flags & hasCurve) == 0) return;
    for (int& point : std::span(header.curve).first(curveSegments))
        point = static_cast<int>(fields.number(2));
}

/// Each row is cut into the widest tiles that fit. Their sizes come first, and then the tiles themselves.
std::vector<Tile> readTiles(Fields fields, const FrameHeader& header, size_t packetSize) {
    const uint32_t columns = divideUp(header.width, squareSide);
    std::vector<Tile> tiles;
    for (uint32_t row = 0; row < divideUp(header.height, squareSide); ++row) {
        for (uint32_t column = 0; column < columns; column += tiles.back().squares) {
            Tile& tile = tiles.emplace_back();
            tile.size = fields.number(2);
            tile.squares = std::min(header.squaresPerTile, std::bit_floor(columns - column));
            tile.column = column;
            tile.row = row;
        }
    }
    uint64_t offset = packetSize - fields.left();
    for (Tile& tile : tiles) {
        const uint64_t start = std::exchange(offset, offset + tile.size);
        if (offset <= std::min<uint64_t>(packetSize, UINT32_MAX)) {
            tile.offset = start;
        } else {
            tile.size = 0;
        }
    }
    return tiles;
}

}  // namespace

Sensor::Tags FrameHeader::tags() const {
    Sensor::Tags tags = sensor.tags();
    tags["SENSOR_KELVINS"] = std::to_string(kelvins);
    tags["SENSOR_CODING_CURVE"] = fmt::format("{}", fmt::join(curve, " "));
    return tags;
}

FrameHeader readFrameHeader(std::span<const uint8_t> packet) {
    Fields frame(packet);
    frame.number(4);  // The frame's size, which the container knows too.
    if (frame.number(4) != frameTag) throw DataError("it is not a ProRes RAW frame");
    Fields fields(frame.bytes(std::max(frame.number(2), 2U) - 2));

    FrameHeader header;
    fields.number(1);  // Reserved.
    header.version = fields.number(1);
    if (header.version > 1) {
        throw UnsupportedData(fmt::format("ProRes RAW version {} is not supported", header.version));
    }
    for (const uint8_t letter : fields.bytes(4))
        header.vendor += letter >= ' ' && letter <= '~' ? letter : '?';
    header.width = fields.number(2);
    header.height = fields.number(2);
    checkPictureSize(header.width, header.height);
    if ((header.width | header.height) % 2 != 0) {
        throw DataError(fmt::format("a ProRes RAW picture cannot be {}x{}", header.width, header.height));
    }
    header.sensor = readSensor(fields);
    header.kelvins = fields.number(2);
    readCoding(fields, header);
    header.tiles = readTiles(frame, header, packet.size());
    return header;
}

}  // namespace vulcine::prores_raw
