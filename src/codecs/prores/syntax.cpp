#include "codecs/prores/syntax.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/format.h>

#include "util/big_endian.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::prores {
namespace {

constexpr std::string_view frameIdentifier = "icpf";
constexpr size_t headerStart = 8;
constexpr size_t plainHeaderSize = 20;
constexpr size_t plainPictureHeaderSize = 8;

/// Table 4, from code 1.
constexpr std::array<Rational, 11> frameRates{{{24000, 1001},
                                               {24, 1},
                                               {25, 1},
                                               {30000, 1001},
                                               {30, 1},
                                               {50, 1},
                                               {60000, 1001},
                                               {60, 1},
                                               {100, 1},
                                               {120000, 1001},
                                               {120, 1}}};

/// Table 2.
constexpr std::array fieldOrders{FieldOrder::Progressive, FieldOrder::TopFirst, FieldOrder::BottomFirst};

uint32_t bigEndian(std::span<const uint8_t> bytes, size_t offset, size_t size) {
    return bigEndianOf(bytes.subspan(offset, size));
}

void append(std::vector<uint8_t>& bytes, size_t size, uint32_t value) {
    while (size-- > 0) bytes.push_back(value >> 8 * size);
}

/// Table 3: square pixels, or a picture of 4:3 or 16:9.
Rational sampleAspectOf(uint32_t code, const FrameHeader& header) {
    if (code == 1) return {1, 1};
    if (code != 2 && code != 3) return {};
    const int across = static_cast<int>((code == 2 ? 4 : 16) * header.height);
    const int down = static_cast<int>((code == 2 ? 3 : 9) * header.width);
    return {across / std::gcd(across, down), down / std::gcd(across, down)};
}

bool same(Rational first, Rational second) {
    return first.known() && int64_t{first.num} * second.den == int64_t{second.num} * first.den;
}

uint32_t aspectCode(const FrameHeader& header) {
    for (const uint32_t code : {1, 2, 3}) {
        if (same(header.sampleAspect, sampleAspectOf(code, header))) return code;
    }
    return 0;
}

uint32_t frameRateCode(Rational rate) {
    const auto found = std::ranges::find_if(frameRates, [&](Rational listed) { return same(rate, listed); });
    return found != frameRates.end() ? found - frameRates.begin() + 1 : 0;
}

/// The frame header, from its size field on.
std::span<const uint8_t> headerBytes(std::span<const uint8_t> packet) {
    if (packet.size() < headerStart + plainHeaderSize) throw DataError("the frame is cut short");
    if (!std::ranges::equal(packet.subspan(4, 4), frameIdentifier))
        throw DataError("it is not a ProRes frame");
    const size_t size = bigEndian(packet, headerStart, 2);
    const size_t matrices = std::popcount(packet[headerStart + 19] & 3U);
    if (size < plainHeaderSize + 64 * matrices) throw DataError("the frame header is too short");
    if (headerStart + size > packet.size()) throw DataError("the frame is cut short");
    return packet.subspan(headerStart, size);
}

/// 6.1.1: luma is flat unless it is loaded, and chroma is as luma.
std::array<Weights, 2> readWeights(std::span<const uint8_t> header) {
    std::span<const uint8_t> matrices = header.subspan(plainHeaderSize);
    std::array<Weights, 2> weights{};
    weights[0].fill(4);
    for (const int component : {0, 1}) {
        weights[component] = weights[0];
        if ((header[19] & 2 >> component) == 0) continue;
        std::ranges::copy(matrices.first(64), weights[component].begin());
        matrices = matrices.subspan(64);
        if (std::ranges::count(weights[component], 0) > 0) throw DataError("a quantisation weight is 0");
    }
    return weights;
}

/// 5.2. The picture takes the packet from `start` to `layout.end`.
PictureLayout readPicture(std::span<const uint8_t> packet, size_t start, const FrameHeader& frame,
                          uint32_t number) {
    const std::span<const uint8_t> picture = packet.subspan(start);
    if (picture.size() < plainPictureHeaderSize) throw DataError("the frame is cut short");
    const size_t headerSize = picture[0] >> 3;
    if (headerSize < plainPictureHeaderSize) throw DataError("the picture header is too short");

    PictureLayout layout{frame.gridOf(number, picture[7] >> 4 & 3)};
    SliceGrid& grid = layout.grid;
    // FFmpeg gives the bottom field as many rows of slices as the top one, which may be one too many.
    const uint32_t tallest = divideUp(frame.height, macroblockSize * frame.pictureCount());
    if (bigEndian(picture, 5, 2) == tallest * grid.columns) grid.rows = tallest;

    const size_t count = size_t{grid.columns} * grid.rows;
    if (headerSize + 2 * count > picture.size()) throw DataError("the frame is cut short");
    layout.end = start + std::min<size_t>(bigEndian(picture, 1, 4), picture.size());
    layout.sliceStarts.resize(count + 1);
    uint64_t next = start + headerSize + 2 * count;
    const uint8_t* entry = picture.data() + headerSize;
    for (size_t slice = 0; slice < count; ++slice, entry += 2) {
        layout.sliceStarts[slice] = std::min<uint64_t>(next, UINT32_MAX);
        next += entry[0] << 8 | entry[1];
    }
    layout.sliceStarts[count] = std::min<uint64_t>(next, UINT32_MAX);
    return layout;
}

}  // namespace

uint32_t FrameHeader::rowsOf(uint32_t picture, uint32_t rows) const {
    return divideUp(rows - firstRowOf(picture), pictureCount());
}

SliceGrid FrameHeader::gridOf(uint32_t picture, uint32_t log2Length) const {
    const uint32_t macroblocks = divideUp(width, macroblockSize);
    return {macroblocks, log2Length,
            (macroblocks >> log2Length) + std::popcount(macroblocks % (1U << log2Length)),
            divideUp(rowsOf(picture, height), macroblockSize)};
}

std::vector<uint16_t> FrameHeader::scans() const {
    std::vector<uint16_t> entries;
    entries.reserve(128);
    for (const Weights& matrix : weights) {
        for (const uint32_t place : interlaced() ? interlacedScan : progressiveScan)
            entries.push_back(matrix[place] << 8 | place);
    }
    return entries;
}

FrameHeader readFrameHeader(std::span<const uint8_t> packet) {
    const std::span<const uint8_t> bytes = headerBytes(packet);
    FrameHeader header{.version = bytes[3]};
    if (header.version > 1)
        throw UnsupportedData(fmt::format("ProRes bitstream version {} is not supported", header.version));
    for (const uint8_t letter : bytes.subspan(4, 4))
        header.encoder += letter >= ' ' && letter <= '~' ? letter : '?';
    header.width = bigEndian(bytes, 8, 2);
    header.height = bigEndian(bytes, 10, 2);
    checkPictureSize(header.width, header.height);

    const uint32_t chromaFormat = bytes[12] >> 6;
    const uint32_t interlaceMode = bytes[12] >> 2 & 3;
    const uint32_t alphaType = bytes[17] & 15;
    if (chromaFormat < 2) throw DataError(fmt::format("chroma format {} is reserved", chromaFormat));
    if (interlaceMode > 2) throw DataError("interlace mode 3 is reserved");
    if (alphaType > 2) throw DataError(fmt::format("alpha type {} is reserved", alphaType));
    header.chromaShift = 3 - chromaFormat;
    header.fieldOrder = fieldOrders[interlaceMode];
    header.alphaBits = 8 * alphaType;

    header.sampleAspect = sampleAspectOf(bytes[13] >> 4, header);
    if (const size_t rate = (bytes[13] & 15) - 1; rate < frameRates.size())
        header.frameRate = frameRates[rate];
    const auto given = [](int code) { return code == 0 ? Color::unspecified : code; };
    header.color = {given(bytes[14]), given(bytes[15]), given(bytes[16])};
    header.weights = readWeights(bytes);
    return header;
}

FrameLayout readFrameLayout(std::span<const uint8_t> packet) {
    if (packet.size() >= UINT32_MAX) throw DataError("the frame is over 4 GiB");
    FrameLayout frame{readFrameHeader(packet)};
    frame.pictures.push_back(readPicture(packet, headerStart + headerBytes(packet).size(), frame.header, 0));
    if (!frame.header.interlaced()) return frame;
    try {
        frame.pictures.push_back(readPicture(packet, frame.pictures[0].end, frame.header, 1));
    } catch (const DataError&) {
        const SliceGrid grid = frame.header.gridOf(1, frame.pictures[0].grid.log2Length);
        frame.pictures.push_back({grid, std::vector<uint32_t>(grid.columns * grid.rows + 1, UINT32_MAX)});
    }
    return frame;
}

std::vector<uint8_t> writeFrameHeader(const FrameHeader& header, uint32_t pictureBytes) {
    constexpr uint32_t size = plainHeaderSize + sizeof header.weights;
    const uint32_t interlaceMode = std::ranges::find(fieldOrders, header.fieldOrder) - fieldOrders.begin();
    std::vector<uint8_t> bytes;
    append(bytes, 4, headerStart + size + pictureBytes);
    bytes.insert(bytes.end(), frameIdentifier.begin(), frameIdentifier.end());
    append(bytes, 2, size);
    append(bytes, 2, header.version);
    bytes.insert(bytes.end(), header.encoder.begin(), header.encoder.end());
    append(bytes, 2, header.width);
    append(bytes, 2, header.height);
    append(bytes, 1, (3 - header.chromaShift) << 6 | interlaceMode << 2);
    append(bytes, 1, aspectCode(header) << 4 | frameRateCode(header.frameRate));
    for (const int code : {header.color.primaries, header.color.transfer, header.color.matrix})
        append(bytes, 1, code);
    append(bytes, 1, header.alphaBits / 8);
    append(bytes, 2, 3);  // Both matrices follow.
    for (const Weights& matrix : header.weights) bytes.insert(bytes.end(), matrix.begin(), matrix.end());
    return bytes;
}

}  // namespace vulcine::prores
