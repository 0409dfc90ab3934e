#include "codecs/dpx/header.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/format.h>

#include "vulcine/error.hpp"

namespace vulcine::dpx {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint32_t magic = 0x53445058;  // "SDPX"
constexpr size_t firstElement = 780;
constexpr size_t elementSize = 72;

/// Calls `visit(offset, field)` for each number, and `visit(offset, field, length)` for each text.
template <class AnyHeader, class Visitor>
void forEachField(AnyHeader& header, const Visitor& visit) {
    visit(4, header.imageOffset);
    visit(8, header.version, 8);
    visit(16, header.fileSize);
    visit(20, header.dittoKey);
    visit(24, header.genericSize);
    visit(28, header.industrySize);
    visit(32, header.userSize);
    visit(160, header.creator, 100);
    visit(660, header.encryptionKey);
    visit(668, header.datumDirection);
    visit(768, header.orientation);
    visit(770, header.elementCount);
    visit(772, header.pixelsPerLine);
    visit(776, header.lineCount);
    visit(780, header.dataSign);
    visit(784, header.lowCode);
    visit(788, header.lowQuantity);
    visit(792, header.highCode);
    visit(796, header.highQuantity);
    visit(800, header.descriptor);
    visit(801, header.transfer);
    visit(802, header.colorimetric);
    visit(803, header.depth);
    visit(804, header.packing);
    visit(806, header.encoding);
    visit(808, header.elementOffset);
    visit(812, header.linePadding);
    visit(816, header.imagePadding);
    visit(872, header.secondDescriptor);
    visit(1556, header.inputDevice, 32);
    visit(1628, header.aspectHorizontal);
    visit(1632, header.aspectVertical);
    visit(1724, header.filmRate);
    visit(1920, header.timecode);
    visit(1928, header.interlace);
    visit(1929, header.fieldNumber);
    visit(1940, header.televisionRate);
    visit(1952, header.blackLevel);
    visit(1964, header.whiteLevel);
}

/// Leaves alone a field that lies beyond its bytes.
struct Reader {
    std::span<const uint8_t> bytes;
    bool bigEndian;

    template <class Number>
    void operator()(size_t offset, Number& field) const {
        if (offset + sizeof field > bytes.size()) return;
        std::array<uint8_t, sizeof field> stored;
        std::memcpy(stored.data(), &bytes[offset], sizeof field);
        if (bigEndian) std::ranges::reverse(stored);
        field = std::bit_cast<Number>(stored);
    }

    void operator()(size_t offset, std::string& field, size_t length) const {
        if (offset + length > bytes.size()) return;
        const auto stored = bytes.subspan(offset, length);
        field.assign(stored.begin(),
                     std::ranges::find_if(stored, [](uint8_t c) { return c < ' ' || c > '~'; }));
    }
};

struct Writer {
    std::span<uint8_t> bytes;
    bool bigEndian;

    template <class Number>
    void operator()(size_t offset, Number field) const {
        auto stored = std::bit_cast<std::array<uint8_t, sizeof field>>(field);
        if (bigEndian) std::ranges::reverse(stored);
        std::ranges::copy(stored, &bytes[offset]);
    }

    void operator()(size_t offset, const std::string& field, size_t length) const {
        std::ranges::copy(field.substr(0, length), &bytes[offset]);
    }
};

/// A header with empty texts and with every number after the file information undefined.
std::vector<uint8_t> blankHeader() {
    std::vector<uint8_t> bytes(fullHeaderSize);
    const auto undefine = [&](size_t begin, size_t end) {
        std::fill(&bytes[begin], &bytes[end], undefined8);
    };
    for (size_t element = 0; element < 8; ++element) {
        const size_t start = firstElement + element * elementSize;
        undefine(start, start + 40);
    }
    undefine(1408, 1432);  // Offset, centre and size of the source
    undefine(1620, 1644);  // Border, aspect and scanned size
    undefine(1712, 1732);  // Position, length, held count, rate and shutter angle
    undefine(1920, 1931);  // Timecode, user bits, interlace, field and video signal
    undefine(1932, 1972);  // Rates, gamma and levels
    return bytes;
}

DataError cutShort(size_t size) {
    return DataError{fmt::format("the file is cut short: its {} bytes end within the DPX header", size)};
}

uint32_t numberAt(size_t offset, const Reader& read) {
    uint32_t number = 0;
    read(offset, number);
    return number;
}

}  // namespace

Header readHeader(std::span<const uint8_t> file) {
    if (file.size() < sizeof magic) throw cutShort(file.size());
    Header header{.bigEndian = file[0] == 'S'};
    const Reader whole{file, header.bigEndian};
    if (numberAt(0, whole) != magic) throw DataError("not a DPX file: it starts with neither SDPX nor XPDS");

    // A picture that starts before the fields that describe it cannot mark the header's end.
    const uint32_t imageOffset = numberAt(4, whole);
    // Nor is there an industry header where its size (28) is 0 and that of user data (32) is not.
    size_t size =
        imageOffset < firstElement + elementSize ? genericHeaderSize : std::min(imageOffset, fullHeaderSize);
    if (file.size() >= size && numberAt(28, whole) == 0 && numberAt(32, whole) != 0)
        size = std::min<size_t>(size, genericHeaderSize);
    if (file.size() < size) throw cutShort(file.size());
    forEachField(header, Reader{file.first(size), header.bigEndian});
    return header;
}

std::vector<uint8_t> writeHeader(const Header& header) {
    std::vector<uint8_t> bytes = blankHeader();
    const Writer write{bytes, header.bigEndian};
    write(0, magic);
    forEachField(header, write);
    return bytes;
}

}  // namespace vulcine::dpx
