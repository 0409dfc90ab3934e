#include "prores_raw/generator.hpp"

#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "media/muxer.hpp"

namespace vulcine::test::raw {
namespace {

using Data = std::vector<uint8_t>;
using Block = std::array<double, 64>;

constexpr std::array<int, 64> scan{0,  8,  1,  9,  16, 24, 17, 25, 2,  10, 3,  11, 18, 26, 19, 27,
                                   32, 40, 33, 34, 41, 48, 56, 49, 42, 35, 43, 50, 57, 58, 51, 59,
                                   4,  12, 5,  6,  13, 20, 28, 21, 14, 7,  15, 22, 29, 36, 44, 37,
                                   30, 23, 31, 38, 45, 52, 60, 53, 46, 39, 47, 54, 61, 62, 55, 63};

/// A codebook is three hexadecimal digits: the last Rice quotient, the exp-Golomb order and the Rice order.
/// A table gives each one with the number of symbols that choose it.
class Books {
public:
    Books(std::initializer_list<std::pair<uint32_t, size_t>> runs) {
        for (const auto& [book, count] : runs) books_.insert(books_.end(), count, book);
    }
    uint32_t after(size_t symbol) const { return books_[std::min(symbol, books_.size() - 1)]; }

private:
    std::vector<uint32_t> books_;
};

const Books dcBooks{{0x010, 1}, {0x021, 1}, {0x032, 1}, {0x033, 3}, {0x044, 6}, {0x076, 1}};
const Books levelBooks{{0x000, 1}, {0x211, 1}, {0x111, 2},  {0x222, 3},  {0x122, 3},
                       {0x233, 8}, {0x133, 2}, {0x244, 22}, {0x355, 52}, {0x166, 1}};
const Books zerosBooks{{0x200, 1}, {0x100, 1}, {0x000, 2},  {0x211, 2}, {0x111, 2}, {0x011, 2},
                       {0x021, 2}, {0x222, 1}, {0x022, 12}, {0x032, 2}, {0x044, 1}};
const Books countBooks{{0x100, 1}, {0x111, 1}, {0x222, 2}, {0x122, 2}, {0x433, 2}, {0x233, 6}, {0x033, 1}};

class Writer {
public:
    void put(uint32_t value, uint32_t size) {
        held_ = held_ << size | value;
        for (count_ += size; count_ >= 8; count_ -= 8) bytes_.push_back(held_ >> (count_ - 8));
    }
    void putReal(float value) { put(std::bit_cast<uint32_t>(value), 32); }
    void putBytes(const auto& bytes) {
        for (const uint8_t byte : bytes) put(byte, 8);
    }

    void putSymbol(uint32_t symbol, uint32_t book) {
        const uint32_t lastQuotient = book >> 8;
        const uint32_t expOrder = book >> 4 & 15;
        const uint32_t riceOrder = book & 15;
        if (symbol >> riceOrder <= lastQuotient) {
            put(1, (symbol >> riceOrder) + 1);
            put(symbol % (1U << riceOrder), riceOrder);
        } else {
            const uint32_t rest = symbol - ((lastQuotient + 1) << riceOrder) + (1U << expOrder);
            put(0, lastQuotient + std::bit_width(rest) - expOrder);
            put(rest, std::bit_width(rest));
        }
    }

    Data finish(uint32_t padding = 0) {
        put(0, (8 - count_) % 8);
        bytes_.resize(bytes_.size() + padding);
        return std::move(bytes_);
    }

private:
    Data bytes_;
    uint64_t held_ = 0;
    uint32_t count_ = 0;
};

void writeDc(Writer& writer, std::span<const int> values) {
    writer.putSymbol(values[0] < 0 ? -2 * values[0] - 1 : 2 * values[0], 0x2BC);
    uint32_t book = 0x064;
    bool fell = false;
    for (size_t i = 1; i < values.size(); ++i) {
        const int difference = values[i] - values[i - 1];
        const bool turns = difference != 0 && (difference < 0) != fell;
        writer.putSymbol(2 * std::abs(difference) - (turns ? 1 : 0), book);
        book = dcBooks.after(std::abs(difference));
        fell = difference < 0;
    }
}

void writeAc(Writer& writer, std::span<const int> values, const Style& style) {
    uint32_t levelBook = 0x031;
    uint32_t zerosBook = 0x000;
    uint32_t countBook = 0x042;
    auto next = values.begin();
    const auto putLevel = [&] {
        const uint32_t level = std::abs(*next) - 1;
        writer.putSymbol(level, std::exchange(levelBook, levelBooks.after(level)));
        writer.put(*next++ < 0 ? 1 : 0, 1);
        return level;
    };
    const auto nextLevel = [&] {
        return std::find_if(next, values.end(), [](int value) { return value != 0; });
    };
    while (style.closesRuns || nextLevel() != values.end()) {
        const auto firstZero = std::find(next, values.end(), 0);
        writer.putSymbol(firstZero - next, countBook);
        while (next != firstZero) putLevel();
        const auto level = nextLevel();
        if (next == values.end() || (level == values.end() && !style.closesRuns)) return;
        writer.putSymbol(level - next - 1, std::exchange(zerosBook, zerosBooks.after(level - next - 1)));
        next = level;
        if (next == values.end()) return;
        countBook = countBooks.after(putLevel());
    }
}

Data writeHeader(const Header& header, const Style& style) {
    Writer writer;
    writer.put(header.version, 16);
    writer.putBytes(std::string("test"));
    writer.put(header.width, 16);
    writer.put(header.height, 16);
    writer.putBytes(header.crop);
    writer.put(header.pattern, 16);
    writer.put(header.white - 256, 16);
    writer.putReal(header.redBalance);
    writer.putReal(header.blueBalance);
    for (const float entry : header.toXyz) writer.putReal(entry);
    writer.putReal(header.gain);
    writer.put(header.kelvins, 16);
    writer.put((header.weights ? 1 : 0) | header.log2TileSquares << 1 | (header.curve ? 16 : 0), 16);
    if (header.weights) writer.putBytes(*header.weights);
    if (header.curve) {
        for (const uint16_t point : *header.curve) writer.put(point, 16);
    }
    return writer.finish(style.padding);
}

/// The orthonormal transform of each row, or its inverse, transposed.
Block transformRows(const Block& block, bool forward) {
    static const Block basis = [] {
        Block cosines{};
        for (int frequency = 0; frequency < 8; ++frequency) {
            for (int x = 0; x < 8; ++x) {
                cosines[8 * frequency + x] = std::cos((2 * x + 1) * frequency * std::numbers::pi / 16) /
                                             (frequency == 0 ? std::sqrt(8.0) : 2);
            }
        }
        return cosines;
    }();
    Block result{};
    for (int row = 0; row < 8; ++row) {
        for (int to = 0; to < 8; ++to) {
            for (int from = 0; from < 8; ++from) {
                result[8 * to + row] +=
                    block[8 * row + from] * basis[forward ? 8 * to + from : 8 * from + to];
            }
        }
    }
    return result;
}

Block transform(const Block& block, bool forward) {
    return transformRows(transformRows(block, forward), forward);
}

/// Where a sample of a block lies in the picture, or beyond it. The streams are green, green, blue and red.
std::pair<uint32_t, uint32_t> placeOf(const Header& header, const Tile& tile, size_t stream, uint32_t block,
                                      uint32_t sample) {
    const uint32_t redX = header.pattern % 2;
    const uint32_t redY = header.pattern / 2;
    const std::array<uint32_t, 4> x{redX, 1 - redX, 1 - redX, redX};
    const std::array<uint32_t, 4> y{1 - redY, redY, 1 - redY, redY};
    return {tile.x + 16 * block + sample % 8 * 2 + x[stream], tile.y + sample / 8 * 2 + y[stream]};
}

double quantizerOf(const Header& header, const Tile& tile, int coefficient) {
    return tile.scale * (header.weights ? (*header.weights)[coefficient] : 1);
}

/// The first code that reaches each linear value.
std::vector<int> codesByValue(const Header& header) {
    std::vector<int> codes;
    for (int code = 0; code < 65536; ++code) {
        codes.resize(std::max<size_t>(codes.size(), std::lround(std::floor(header.linear(code))) + 1), code);
    }
    codes.resize(65536, 65535);
    return codes;
}

}  // namespace

double Header::linear(double code) const {
    const auto points = curve.value_or(std::array<uint16_t, 8>{0, 512, 1024, 2048, 4096, 8192, 16384, 32768});
    const double position = std::clamp(code, 0.0, 65535.0) / 8192;
    const auto segment = static_cast<size_t>(position);
    return std::lerp(points[segment], segment < 7 ? points[segment + 1] : 65536.0, position - segment);
}

std::vector<Tile> blankTiles(const Header& header) {
    std::vector<Tile> tiles;
    for (uint32_t y = 0; y < header.height; y += 16) {
        uint32_t x = 0;
        for (uint32_t squares = 1U << header.log2TileSquares; squares > 0; squares /= 2) {
            for (; x + 16 * squares < header.width + 16; x += 16 * squares) {
                tiles.push_back({x, y, squares});
                tiles.back().streams.fill(std::vector<int>(64 * squares));
            }
        }
    }
    return tiles;
}

std::vector<Tile> quantize(const Header& header, const Mosaic& mosaic, uint32_t scale) {
    const std::vector<int> codes = codesByValue(header);
    std::vector<Tile> tiles = blankTiles(header);
    for (Tile& tile : tiles) {
        tile.scale = scale;
        for (size_t stream = 0; stream < 4; ++stream) {
            for (uint32_t block = 0; block < tile.squares; ++block) {
                Block values;
                for (uint32_t i = 0; i < 64; ++i) {
                    const auto [x, y] = placeOf(header, tile, stream, block, i);
                    const size_t row = std::min(y, header.height - 2 + y % 2);
                    values[i] =
                        codes[mosaic[row * header.width + std::min(x, header.width - 2 + x % 2)]] - 32768;
                }
                values = transform(values, true);
                for (uint32_t i = 0; i < 64; ++i) {
                    tile.streams[stream][i * tile.squares + block] =
                        std::lround(values[scan[i]] / 8 / quantizerOf(header, tile, scan[i]));
                }
            }
        }
    }
    return tiles;
}

std::vector<double> exactCodes(const Header& header, const std::vector<Tile>& tiles) {
    std::vector<double> codes(size_t{header.width} * header.height);
    for (const Tile& tile : tiles) {
        for (size_t stream = 0; stream < 4; ++stream) {
            for (uint32_t block = 0; block < tile.squares; ++block) {
                Block values;
                for (uint32_t i = 0; i < 64; ++i) {
                    const double level = tile.streams[stream][i * tile.squares + block];
                    values[scan[i]] =
                        std::clamp(level * quantizerOf(header, tile, scan[i]), -32768.0, 32767.0);
                }
                values = transform(values, false);
                for (uint32_t i = 0; i < 64; ++i) {
                    const auto [x, y] = placeOf(header, tile, stream, block, i);
                    if (x < header.width && y < header.height)
                        codes[y * header.width + x] = 32768 + 8 * values[i];
                }
            }
        }
    }
    return codes;
}

Data writeTile(const Tile& tile, const Style& style) {
    std::vector<Data> streams;
    for (const std::span<const int> values : tile.streams) {
        Writer writer;
        writeDc(writer, values.first(tile.squares));
        writeAc(writer, values.subspan(tile.squares), style);
        streams.push_back(writer.finish(style.padding));
    }
    Writer writer;
    writer.put((8 + style.padding) << 3, 8);
    writer.put(tile.scale, 8);
    for (size_t i = 0; i < 3; ++i) writer.put(streams[i].size(), 16);
    writer.putBytes(Data(style.padding));
    for (const Data& stream : streams) writer.putBytes(stream);
    return writer.finish();
}

Data writeFrame(const Header& header, const std::vector<Tile>& tiles, const Style& style) {
    const Data fields = writeHeader(header, style);
    Writer body;
    body.putBytes(std::string("prrf"));
    body.put(fields.size() + 2, 16);
    body.putBytes(fields);
    std::vector<Data> coded;
    for (const Tile& tile : tiles) body.put(coded.emplace_back(writeTile(tile, style)).size(), 16);
    for (const Data& tile : coded) body.putBytes(tile);
    if (style.padding != 0) {
        body.put(8, 32);
        body.putBytes(std::string("eomd"));
    }
    const Data rest = body.finish(style.padding);
    Writer frame;
    frame.put(rest.size() + 4, 32);
    frame.putBytes(rest);
    return frame.finish();
}

void writeMovie(const std::filesystem::path& path, const Header& header, const std::vector<Data>& frames,
                const std::string& tag) {
    constexpr Rational period{1, 25};
    media::Journal journal;
    media::Muxer muxer("mov", {path, O_WRONLY | O_CREAT | O_TRUNC, path}, true, journal);
    AVCodecParameters& video = *muxer.addStream(period).codecpar;
    video.codec_type = AVMEDIA_TYPE_VIDEO;
    video.codec_id = AV_CODEC_ID_PRORES;  // The muxer keeps the tag, and knows no better before FFmpeg 8.
    video.codec_tag = MKTAG(tag.at(0), tag.at(1), tag.at(2), tag.at(3));
    video.width = static_cast<int>(header.width);
    video.height = static_cast<int>(header.height);
    muxer.start({});
    int64_t time = 0;
    for (const Data& frame : frames) {
        const auto packet = media::av::makePacket(frame.size());
        std::ranges::copy(frame, packet->data);
        packet->pts = time++;
        packet->duration = 1;
        packet->flags = AV_PKT_FLAG_KEY;
        muxer.write(*packet, 0, period);
    }
    muxer.finish();
}

}  // namespace vulcine::test::raw
