#include "prores/model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <span>
#include <stdexcept>
#include <string>

namespace vulcine::test::rdd36 {
namespace {

using Data = std::vector<uint8_t>;

constexpr uint32_t frameIdentifier = 0x69637066;

void require(bool condition, const char* rule) {
    if (!condition) throw std::runtime_error(std::string("against RDD 36: ") + rule);
}

struct Writer {
    Data bytes;
    size_t count = 0;

    void put(uint32_t size, uint64_t value) {
        for (; size > 0; --size, ++count) {
            if (count % 8 == 0) bytes.push_back(0);
            bytes.back() |= (value >> (size - 1) & 1) << (7 - count % 8);
        }
    }

    void append(std::span<const uint8_t> more) {
        bytes.insert(bytes.end(), more.begin(), more.end());
        count = 8 * bytes.size();
    }
};

struct Reader {
    std::span<const uint8_t> bytes;
    size_t count = 0;

    size_t left() const { return 8 * bytes.size() - count; }

    uint32_t get(uint32_t size) {
        require(size <= left(), "a structure holds all its elements");
        uint32_t value = 0;
        for (; size > 0; --size, ++count) value = value << 1 | (bytes[count / 8] >> (7 - count % 8) & 1);
        return value;
    }

    Reader take(size_t size) {
        require(size <= left() / 8, "a structure lies within the one around it");
        const Reader part{bytes.subspan(count / 8, size)};
        count += 8 * size;
        return part;
    }

    /// A structure that gives its own size in bytes, in `size` bits after `skip` others.
    Reader takeSized(uint32_t skip, uint32_t size) {
        Reader ahead = *this;
        ahead.get(skip);
        return take(ahead.get(size));
    }

    bool atEnd() const { return left() < 32 && Reader(*this).get(left()) == 0; }
};

/// 7.1.1.1. An exponential-Golomb code of order k is {0, k, k + 1}.
struct Code {
    uint32_t lastRiceQ;
    uint32_t kRice;
    uint32_t kExp;

    uint32_t riceValues() const { return (lastRiceQ + 1) << kRice; }

    void put(Writer& writer, uint32_t value) const {
        if (value < riceValues()) {
            writer.put((value >> kRice) + 1, 1);
            writer.put(kRice, value);
            return;
        }
        const uint32_t rest = value - riceValues() + (1U << kExp);
        writer.put(lastRiceQ + std::bit_width(rest) - kExp, 0);
        writer.put(std::bit_width(rest), rest);
    }

    int get(Reader& reader) const {
        uint32_t zeros = 0;
        while (reader.get(1) == 0) ++zeros;
        if (zeros <= lastRiceQ) return zeros << kRice | reader.get(kRice);
        const uint32_t size = zeros - lastRiceQ - 1 + kExp;
        require(size < 24, "a value is within range");
        return (1U << size) + reader.get(size) - (1U << kExp) + riceValues();
    }
};

constexpr Code expGolomb(uint32_t order) {
    return {0, order, order + 1};
}

// Tables 9, 10 and 11, by the value before.
Code dcCode(int difference) {
    constexpr std::array codes{expGolomb(0), expGolomb(1), Code{1, 2, 3}, expGolomb(3)};
    return codes[std::min(std::abs(difference), 3)];
}

Code runCode(int run) {
    if (run >= 9) return expGolomb(run >= 15 ? 2 : 1);
    if (run >= 4) return run == 4 ? expGolomb(0) : Code{1, 1, 2};
    return {run >= 2 ? 1U : 2U, 0, 1};
}

Code levelCode(int symbol) {
    constexpr std::array codes{Code{2, 0, 2}, Code{1, 0, 1}, Code{2, 0, 1}, expGolomb(0)};
    return symbol < 4 ? codes[symbol] : expGolomb(symbol < 8 ? 1 : 2);
}

int fold(int value) {
    return value < 0 ? -2 * value - 1 : 2 * value;
}

int unfold(int symbol) {
    return symbol % 2 == 0 ? symbol / 2 : -(symbol + 1) / 2;
}

// 5.3.2.
Data writeLevels(const std::vector<int>& levels, uint32_t zeroBytes) {
    const size_t blocks = levels.size() / 64;
    Writer writer;
    expGolomb(5).put(writer, fold(levels[0]));
    int before = 3;
    for (size_t i = 1; i < blocks; ++i) {
        const int difference = levels[i] - levels[i - 1];
        dcCode(before).put(writer, fold(before < 0 ? -difference : difference));
        before = difference;
    }
    int lastRun = 4;
    int lastSymbol = 1;
    int run = 0;
    for (const int level : std::span(levels).subspan(blocks)) {
        if (level == 0) {
            ++run;
            continue;
        }
        runCode(lastRun).put(writer, run);
        levelCode(lastSymbol).put(writer, std::abs(level) - 1);
        writer.put(1, level < 0 ? 1 : 0);
        lastRun = run;
        lastSymbol = std::abs(level) - 1;
        run = 0;
    }
    writer.append(Data(zeroBytes));
    return writer.bytes;
}

void parseLevels(Reader reader, std::vector<int>& levels) {
    const size_t blocks = levels.size() / 64;
    levels[0] = unfold(expGolomb(5).get(reader));
    int difference = 3;
    for (size_t i = 1; i < blocks; ++i) {
        difference = (difference < 0 ? -1 : 1) * unfold(dcCode(difference).get(reader));
        levels[i] = levels[i - 1] + difference;
    }
    int run = 4;
    int symbol = 1;
    for (size_t i = blocks; !reader.atEnd(); ++i) {
        run = runCode(run).get(reader);
        symbol = levelCode(symbol).get(reader);
        i += run;
        require(i < levels.size(), "no run passes the last coefficient");
        levels[i] = reader.get(1) == 0 ? symbol + 1 : -symbol - 1;
    }
}

// 5.3.3, with tables 12 to 14.
Data writeAlpha(std::vector<int> values, uint32_t length, uint32_t bits, const Liberties& liberties) {
    if (liberties.alphaBelowPicture) values.resize(256 * length, values.back());
    const uint32_t smallBits = bits == 8 ? 3 : 6;
    Writer writer;
    int before = -1;
    for (size_t i = 0; i < values.size();) {
        int difference = values[i] - before;
        if (liberties.wrappingAlpha && std::abs(difference) > 1 << (bits - 1))
            difference -= difference < 0 ? -(1 << bits) : 1 << bits;
        if (difference != 0 && std::abs(difference) <= 1 << smallBits) {
            writer.put(1 + smallBits, std::abs(difference) - 1);
            writer.put(1, difference < 0 ? 1 : 0);
        } else {
            writer.put(1, 1);
            writer.put(bits, difference);
        }
        before = values[i];
        size_t run = 0;
        for (; i < values.size() && values[i] == before; ++i) ++run;
        if (run > 1) writer.put(run > 16 ? 16 : 5, run - 1);
        if (run == 1 && (i < values.size() || !liberties.noLastRun)) writer.put(1, 1);
    }
    return writer.bytes;
}

void parseAlpha(Reader reader, uint32_t bits, std::vector<int>& values) {
    int alpha = -1;
    for (size_t i = 0; i < values.size();) {
        if (reader.get(1) == 1) {
            alpha = (alpha + reader.get(bits)) % (1U << bits);
        } else {
            const int magnitude = reader.get(bits == 8 ? 3 : 6) + 1;
            alpha += reader.get(1) == 0 ? magnitude : -magnitude;
            require(alpha >= 0 && alpha < 1 << bits, "small differences of alpha do not wrap");
        }
        size_t run = 1;
        if (reader.get(1) == 0) {
            run += reader.get(4);
            if (run == 1) run += reader.get(11);
        }
        require(i + run <= values.size(), "no run passes the last alpha value");
        for (; run > 0; --run) values[i++] = alpha;
    }
    require(reader.atEnd(), "alpha ends with the picture's last row");
}

uint32_t pictureCount(const Header& header) {
    return header.interlaceMode == 0 ? 1 : 2;
}

uint32_t firstRow(const Header& header, uint32_t picture) {
    return header.interlaceMode == 2 ? 1 - picture : picture;
}

// 6.2.
Picture blankPicture(const Header& header, uint32_t number, uint32_t log2SliceLength) {
    const uint32_t height =
        header.interlaceMode == 0 ? header.height : (header.height + 1 - firstRow(header, number)) / 2;
    const uint32_t columns = (header.width + 15) / 16;
    Picture picture{log2SliceLength};
    for (uint32_t row = 0; 16 * row < height; ++row) {
        uint32_t length = 1U << log2SliceLength;
        for (uint32_t column = 0; column < columns; column += length) {
            while (column + length > columns) length /= 2;
            Slice& slice = picture.slices.emplace_back(Slice{column, row, length});
            for (const int component : {0, 1, 2})
                slice.levels[component].resize(length * (component == 0 || header.fullChroma ? 256 : 128));
            if (header.alphaBits != 0) slice.alpha.resize(16 * length * std::min(16U, height - 16 * row));
        }
    }
    return picture;
}

uint32_t reserved(const Liberties& liberties) {
    return liberties.reservedBits ? ~0U : 0;
}

// 5.3.
Data writeSlice(const Slice& slice, uint32_t alphaBits, const Liberties& liberties) {
    std::vector<Data> parts;
    for (const std::vector<int>& levels : slice.levels) {
        const bool empty = liberties.emptyChroma && !parts.empty();
        parts.push_back(empty ? Data{} : writeLevels(levels, liberties.zeroBytes));
    }
    if (alphaBits != 0) parts.push_back(writeAlpha(slice.alpha, slice.length, alphaBits, liberties));
    Writer writer;
    writer.put(5, 2 * parts.size() + liberties.headerBytes);
    writer.put(3, reserved(liberties));
    writer.put(8, slice.quantizationIndex);
    for (size_t i = 0; i + 1 < parts.size(); ++i) writer.put(16, parts[i].size());
    writer.append(Data(liberties.headerBytes, 0xA5));
    for (const Data& part : parts) writer.append(part);
    return writer.bytes;
}

void parseSlice(Reader reader, uint32_t alphaBits, Slice& slice) {
    Reader header = reader.takeSized(0, 5);
    header.get(8);
    slice.quantizationIndex = header.get(8);
    require(slice.quantizationIndex >= 1 && slice.quantizationIndex <= 224, "quantisers are 1 to 224");
    for (const int component : {0, 1, 2}) {
        const bool listed = component < 2 || alphaBits != 0;
        parseLevels(reader.take(listed ? header.get(16) : reader.left() / 8), slice.levels[component]);
    }
    if (alphaBits != 0) parseAlpha(reader, alphaBits, slice.alpha);
}

// 5.2.
Data writePicture(const Picture& picture, uint32_t alphaBits, const Liberties& liberties) {
    Writer table;
    Writer slices;
    for (const Slice& slice : picture.slices) {
        const Data coded = writeSlice(slice, alphaBits, liberties);
        require(coded.size() <= 0xFFFF, "a slice's size fits its table");
        table.put(16, coded.size());
        slices.append(coded);
    }
    Writer writer;
    writer.put(5, 8 + liberties.headerBytes);
    writer.put(3, reserved(liberties));
    writer.put(32, 8 + liberties.headerBytes + table.bytes.size() + slices.bytes.size());
    writer.put(16, liberties.noSliceCount || picture.slices.size() > 0xFFFF ? 0 : picture.slices.size());
    writer.put(2, reserved(liberties));
    writer.put(2, picture.log2SliceLength);
    writer.put(4, reserved(liberties));
    writer.append(Data(liberties.headerBytes, 0xA5));
    writer.append(table.bytes);
    writer.append(slices.bytes);
    return writer.bytes;
}

Picture parsePicture(Reader& frame, const Header& frameHeader, uint32_t number) {
    const size_t start = frame.count / 8;
    Reader reader = frame.takeSized(8, 32);
    Reader header = reader.takeSized(0, 5);
    header.take(7);
    Picture picture = blankPicture(frameHeader, number, header.get(4) & 3);
    Reader table = reader.take(2 * picture.slices.size());
    for (Slice& slice : picture.slices) {
        slice.offset = start + reader.count / 8;
        slice.size = table.get(16);
        parseSlice(reader.take(slice.size), frameHeader.alphaBits, slice);
    }
    require(reader.left() == 0, "a picture ends with its last slice");
    return picture;
}

// 5.1.1, after the size.
Data writeHeader(const Header& header, const Liberties& liberties) {
    Writer writer;
    writer.put(8, reserved(liberties));
    writer.put(8, header.version);
    writer.put(32, header.encoder);
    writer.put(16, header.width);
    writer.put(16, header.height);
    writer.put(2, header.fullChroma ? 3 : 2);
    writer.put(2, reserved(liberties));
    writer.put(2, header.interlaceMode);
    writer.put(2, reserved(liberties));
    writer.put(4, header.aspectCode);
    writer.put(4, header.rateCode);
    for (const uint32_t code : header.color) writer.put(8, code);
    writer.put(4, reserved(liberties));
    writer.put(4, header.alphaBits / 8);
    writer.put(14, reserved(liberties));
    writer.put(1, header.lumaMatrix ? 1 : 0);
    writer.put(1, header.chromaMatrix ? 1 : 0);
    if (header.lumaMatrix) writer.append(*header.lumaMatrix);
    if (header.chromaMatrix) writer.append(*header.chromaMatrix);
    writer.append(Data(liberties.headerBytes, 0xA5));
    return writer.bytes;
}

Matrix parseMatrix(Reader& reader) {
    Matrix matrix{};
    for (uint8_t& weight : matrix) {
        weight = reader.get(8);
        require(weight >= 2 && weight <= 63, "weights are 2 to 63");
    }
    return matrix;
}

Header parseHeader(Reader reader) {
    Header header;
    reader.take(3);
    header.version = reader.get(8);
    header.encoder = reader.get(32);
    header.width = reader.get(16);
    header.height = reader.get(16);
    const uint32_t chromaFormat = reader.get(2);
    header.fullChroma = chromaFormat == 3;
    header.interlaceMode = reader.get(6) >> 2 & 3;
    header.aspectCode = reader.get(4);
    header.rateCode = reader.get(4);
    for (uint32_t& code : header.color) code = reader.get(8);
    header.alphaBits = 8 * (reader.get(8) & 15);
    const uint32_t loaded = reader.get(16);
    if ((loaded & 2) != 0) header.lumaMatrix = parseMatrix(reader);
    if ((loaded & 1) != 0) header.chromaMatrix = parseMatrix(reader);
    require(header.version <= 1 && chromaFormat >= 2 && header.interlaceMode <= 2 && header.aspectCode <= 3 &&
                header.rateCode <= 11 && header.alphaBits <= 16,
            "no code is a reserved one");
    require(header.version == 1 || (!header.fullChroma && header.alphaBits == 0),
            "version 0 is 4:2:2 with no alpha");
    return header;
}

/// 7.4: by frequency, then position.
const Block basis = [] {
    Block values{};
    for (int i = 0; i < 64; ++i) {
        const int frequency = i / 8;
        values[i] = std::cos((2 * (i % 8) + 1) * frequency * std::numbers::pi / 16) /
                    (frequency == 0 ? std::sqrt(8.0) : 2);
    }
    return values;
}();

/// Transforms the rows and makes them columns.
Block transformRows(const Block& block, bool forward) {
    Block result{};
    for (int i = 0; i < 64; ++i) {
        if (block[i] == 0) continue;
        for (int to = 0; to < 8; ++to)
            result[8 * to + i / 8] += block[i] * basis[forward ? 8 * to + i % 8 : 8 * (i % 8) + to];
    }
    return result;
}

// 7.2 to 7.4.
Block decodeBlock(const Header& header, const Slice& slice, uint32_t component, size_t number) {
    const std::optional<Matrix>& matrix =
        component > 0 && header.chromaMatrix ? header.chromaMatrix : header.lumaMatrix;
    const uint32_t index = slice.quantizationIndex;
    const double scale = index <= 128 ? index : 128 + 4 * (index - 128);
    const std::vector<int>& levels = slice.levels[component];
    Block block{};
    for (uint32_t place = 0; place < 64; ++place) {
        const int level = levels[scanIndex(place, header.interlaceMode != 0) * (levels.size() / 64) + number];
        block[place] = level * scale * (matrix ? (*matrix)[place] : 4) / 8;
    }
    return inverseDct(block);
}

// 7.5.
std::vector<double> reconstructPlane(const Contents& contents, uint32_t component, uint32_t depth) {
    const Header& header = contents.header;
    const uint32_t blocksAcross = component % 3 == 0 || header.fullChroma ? 2 : 1;
    const size_t width = (header.width * blocksAcross + 1) / 2;
    const double peak = (1U << depth) - 1;
    std::vector<double> plane(width * header.height);
    for (uint32_t number = 0; number < contents.pictures.size(); ++number) {
        for (const Slice& slice : contents.pictures[number].slices) {
            const auto set = [&](size_t x, size_t y, double value) {
                x += 8 * blocksAcross * slice.column;
                y = (16 * slice.row + y) * pictureCount(header) + firstRow(header, number);
                if (x < width && y < header.height) plane[y * width + x] = std::clamp(value, 0.0, peak);
            };
            for (size_t i = 0; component == 3 && i < slice.alpha.size(); ++i) {
                set(i % (16 * slice.length), i / (16 * slice.length),
                    peak * slice.alpha[i] / ((1U << header.alphaBits) - 1));
            }
            for (size_t block = 0; component < 3 && block < 2 * blocksAcross * slice.length; ++block) {
                const size_t across = component == 0 ? block / 4 * 2 + block % 2 : block / 2;
                const size_t down = component == 0 ? block % 4 / 2 : block % 2;
                const Block values = decodeBlock(header, slice, component, block);
                for (size_t i = 0; i < 64; ++i)
                    set(8 * across + i % 8, 8 * down + i / 8, (values[i] + 256) * (peak + 1) / 512);
            }
        }
    }
    return plane;
}

}  // namespace

Contents blank(const Header& header, uint32_t log2SliceLength) {
    Contents contents{header};
    for (uint32_t number = 0; number < pictureCount(header); ++number)
        contents.pictures.push_back(blankPicture(header, number, log2SliceLength));
    return contents;
}

Data write(const Contents& contents, const Liberties& liberties) {
    const Data header = writeHeader(contents.header, liberties);
    Writer body;
    body.put(32, frameIdentifier);
    body.put(16, 2 + header.size());
    body.append(header);
    for (const Picture& picture : contents.pictures)
        body.append(writePicture(picture, contents.header.alphaBits, liberties));
    body.append(Data(liberties.stuffing));
    Writer frame;
    frame.put(32, 4 + body.bytes.size());
    frame.append(body.bytes);
    return frame.bytes;
}

Contents parse(const Data& frame) {
    Reader reader{frame};
    require(reader.get(32) == frame.size(), "a frame gives its own size");
    require(reader.get(32) == frameIdentifier, "a frame has its identifier");
    Contents contents{parseHeader(reader.takeSized(0, 16))};
    for (uint32_t number = 0; number < pictureCount(contents.header); ++number)
        contents.pictures.push_back(parsePicture(reader, contents.header, number));
    while (reader.left() > 0) require(reader.get(8) == 0, "stuffing is zeros");
    return contents;
}

std::vector<double> reconstruct(const Contents& contents, uint32_t depth) {
    std::vector<double> samples;
    for (uint32_t component = 0; component < (contents.header.alphaBits != 0 ? 4 : 3); ++component) {
        const std::vector<double> plane = reconstructPlane(contents, component, depth);
        samples.insert(samples.end(), plane.begin(), plane.end());
    }
    return samples;
}

// Figure 4. Figure 5, for fields, is its transpose.
uint32_t scanIndex(uint32_t place, bool interlaced) {
    static constexpr uint8_t order[8][8] = {
        {0, 1, 4, 5, 16, 17, 21, 22},     {2, 3, 6, 7, 18, 20, 23, 28},     {8, 9, 12, 13, 19, 24, 27, 29},
        {10, 11, 14, 15, 25, 26, 30, 31}, {32, 33, 37, 38, 45, 46, 53, 54}, {34, 36, 39, 44, 47, 52, 55, 60},
        {35, 40, 43, 48, 51, 56, 59, 61}, {41, 42, 49, 50, 57, 58, 62, 63}};
    return interlaced ? order[place % 8][place / 8] : order[place / 8][place % 8];
}

Block forwardDct(const Block& samples) {
    return transformRows(transformRows(samples, true), true);
}

Block inverseDct(const Block& coefficients) {
    return transformRows(transformRows(coefficients, false), false);
}

}  // namespace vulcine::test::rdd36
