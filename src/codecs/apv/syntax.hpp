#pragma once

// The headers of APV (RFC 9924, 5.3). A packet is an access unit, from its signature on.

#include <array>
#include <optional>

#include "codecs/apv/apv.h"
#include "codecs/apv/metadata.hpp"

namespace vulcine::apv {

/// How a frame is cut into tiles, which are counted in rows. All is in macroblocks.
struct TileGrid {
    uint32_t frameColumns = 0;
    uint32_t frameRows = 0;
    uint32_t tileColumns = 0;
    uint32_t tileRows = 0;

    uint32_t across() const;
    uint32_t down() const;
    uint32_t count() const { return across() * down(); }
    Tile at(uint32_t index) const;
};

/// In rows.
using Weights = std::array<uint8_t, 64>;

struct FrameHeader {
    uint32_t profile = 0;
    uint32_t level = 0;  ///< 30 times its number.
    uint32_t band = 0;
    uint32_t width = 0;
    uint32_t height = 0;
    PixelFormat format;
    Color color;
    std::vector<Weights> weights;  ///< For each component, or none if they are flat.
    uint32_t tileColumns = 0;
    uint32_t tileRows = 0;

    TileGrid grid() const;
};

struct AccessUnit {
    FrameHeader header;  ///< Of the primary frame.
    ByteSpan tiles;
    Metadata metadata;
    bool hasOtherFrames = false;
};

struct CodedTile {
    std::array<ByteSpan, 4> streams;
    std::array<uint32_t, 4> qps{};
};

/// The packet may start with its size, as the samples of MP4 do. Throws DataError.
AccessUnit readAccessUnit(ByteSpan packet);

/// No value for a tile that is cut off or has an invalid header. Those after it are still found.
std::vector<std::optional<CodedTile>> findTiles(const AccessUnit& unit);

/// All of a packet that comes before its tiles.
std::vector<uint8_t> writePreamble(const FrameHeader& header, uint32_t tileBytes);

/// All that comes after them, which may be nothing.
std::vector<uint8_t> writeTrailer(const Metadata& metadata);

}  // namespace vulcine::apv
