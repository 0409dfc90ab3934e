#pragma once

// Writes ProRes RAW, and says in floating point what it must decode to. It shares no code with the decoder.

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vulcine::test::raw {

/// The fields of a frame's header.
struct Header {
    uint32_t width = 0;
    uint32_t height = 0;
    uint8_t version = 0;
    uint32_t pattern = 0;  ///< RGGB, GRBG, GBRG or BGGR.
    std::array<uint8_t, 4> crop{};
    uint32_t white = 65279;
    float redBalance = 2;
    float blueBalance = 1.5F;
    std::array<float, 9> toXyz{0.66F, 0.2F, 0.0905F, 0.26F, 0.84F, -0.1F, 0.03F, -0.2F, 1.2591F};
    float gain = 4;
    uint32_t kelvins = 5600;
    uint32_t log2TileSquares = 3;
    std::optional<std::array<uint8_t, 64>> weights;
    std::optional<std::array<uint16_t, 8>> curve;

    /// The linear value of a code.
    double linear(double code) const;
};

/// Liberties that the syntax leaves a writer.
struct Style {
    bool closesRuns = false;  ///< Streams end with the count or run that is due, and not with a level.
    uint32_t padding = 0;     ///< Zero bytes after each header and stream, and a vendor's record at the end.
};

struct Tile {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t squares = 0;
    uint32_t scale = 1;
    std::array<std::vector<int>, 4> streams;  ///< Quantised coefficients, in the order of coding.
};

/// Linear samples, in rows.
using Mosaic = std::vector<uint16_t>;

/// The tiles of a frame, with all coefficients 0.
std::vector<Tile> blankTiles(const Header& header);
std::vector<Tile> quantize(const Header& header, const Mosaic& mosaic, uint32_t scale);

std::vector<uint8_t> writeTile(const Tile& tile, const Style& style = {});
std::vector<uint8_t> writeFrame(const Header& header, const std::vector<Tile>& tiles,
                                const Style& style = {});

/// The code of each sample, by an exact transform, before it is clipped and made linear.
std::vector<double> exactCodes(const Header& header, const std::vector<Tile>& tiles);

/// A QuickTime file at 25 frames a second. `tag` is `aprn` or `aprh`.
void writeMovie(const std::filesystem::path& path, const Header& header,
                const std::vector<std::vector<uint8_t>>& frames, const std::string& tag = "aprh");

}  // namespace vulcine::test::raw
