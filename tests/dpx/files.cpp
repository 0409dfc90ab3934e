#include "dpx/files.hpp"

#include <algorithm>
#include <bit>

namespace vulcine::test {
namespace {

struct Components {
    const char* layout;
    std::vector<uint32_t> planes;  ///< Of the datums of one pixel, or of two for 4:2:2.
};

const Components& componentsOf(uint8_t descriptor) {
    static const std::map<uint8_t, Components> all{
        {6, {"gray", {0}}},
        {50, {"gbrp", {2, 0, 1}}},
        {51, {"gbrap", {2, 0, 1, 3}}},
        {52, {"gbrap", {3, 1, 0, 2}}},
        {100, {"yuv422p", {1, 0, 2, 0}}},
        {101, {"yuva422p", {1, 0, 3, 2, 0, 3}}},
        {102, {"yuv444p", {1, 0, 2}}},
        {103, {"yuva444p", {1, 0, 2, 3}}},
    };
    return all.at(descriptor <= 4 ? 6 : descriptor);
}

void putNumber(uint8_t* to, uint32_t value, size_t size, bool bigEndian) {
    for (size_t i = 0; i < size; ++i) to[bigEndian ? size - 1 - i : i] = value >> (8 * i);
}

/// Appends datums bit by bit to units of 1, 2 or 4 bytes that start as all ones.
class DatumWriter {
public:
    DatumWriter(const DpxSpec& spec, Data& out) : spec_(spec), out_(out) {}

    void put(uint32_t datum) {
        if (spec_.depth == 10 && spec_.packing != 0) {
            const uint32_t place = spec_.descriptor <= 6 ? used_ : 2 - used_;
            setBits(10 * place + (spec_.packing == 1 ? 2 : 0), 10, datum);
            if (++used_ == 3) emit(4);
        } else if (spec_.depth % 8 != 0 && spec_.packing == 0) {
            for (uint32_t bit = 0; bit < spec_.depth; ++bit) {
                setBits(used_, 1, datum >> bit);
                if (++used_ == 32) emit(4);
            }
        } else {
            setBits(spec_.depth == 12 && spec_.packing == 1 ? 4 : 0, spec_.depth, datum);
            emit((spec_.depth + 7) / 8);
        }
    }

    void align() {
        if (used_ != 0) emit(4);
        while (written_ % 4 != 0) emit(1);
    }

private:
    void setBits(uint32_t first, uint32_t count, uint32_t value) {
        const uint32_t mask = ~0U >> (32 - count) << first;
        unit_ = (unit_ & ~mask) | (value << first & mask);
    }

    void emit(size_t size) {
        out_.resize(out_.size() + size);
        putNumber(&out_[out_.size() - size], unit_, size, spec_.bigEndian);
        written_ += size;
        unit_ = ~0U;
        used_ = 0;
    }

    const DpxSpec& spec_;
    Data& out_;
    uint32_t unit_ = ~0U;
    uint32_t used_ = 0;
    size_t written_ = 0;
};

void appendRows(const DpxSpec& spec, DpxFile& file) {
    const uint32_t sampleBytes = file.format.bytesPerSample();
    std::vector<const uint8_t*> next{file.picture.data()};
    for (uint32_t plane = 0; plane < file.format.planeCount(); ++plane) {
        next.push_back(next.back() + file.format.planeWidth(plane, spec.width) * spec.height * sampleBytes);
    }
    DatumWriter writer(spec, file.bytes);
    for (uint32_t y = 0; y < spec.height; ++y) {
        for (uint32_t group = 0; group < spec.width >> file.format.chromaShiftX; ++group) {
            for (const uint32_t plane : componentsOf(spec.descriptor).planes) {
                uint32_t datum = 0;
                for (uint32_t i = 0; i < sampleBytes; ++i) datum |= uint32_t{*next[plane]++} << (8 * i);
                writer.put(datum);
            }
        }
        if (spec.alignRows) writer.align();
        file.bytes.insert(file.bytes.end(), spec.linePadding, 0xff);
    }
    if (spec.depth % 8 != 0) writer.align();
}

}  // namespace

void PrintTo(const DpxSpec& spec, std::ostream* out) {
    *out << "descriptor " << int{spec.descriptor} << ", " << spec.depth << " bits, packing " << spec.packing
         << (spec.bigEndian ? ", big, " : ", little, ") << spec.width << "x" << spec.height;
}

DpxFile::DpxFile(const DpxSpec& spec)
    : format(pixelFormatOf(componentsOf(spec.descriptor).layout)),
      bytes(spec.headerSize, 0xff),
      bigEndian(spec.bigEndian) {
    format.depth = spec.depth;
    picture = makePicture(spec.width, spec.height, format, Content::Noise, spec.seed);
    appendRows(spec, *this);
    set(0, 0x53445058).set(4, spec.headerSize).setText(8, "V2.0").set(16, bytes.size());
    setText(160, "").setText(1556, "");
    set(768, 0, 2).set(770, 1, 2).set(772, spec.width).set(776, spec.height).set(780, 0);
    set(800, spec.descriptor, 1).set(803, spec.depth, 1).set(804, spec.packing, 2).set(806, 0, 2);
    set(808, spec.headerSize).set(812, spec.linePadding);
}

DpxFile& DpxFile::set(size_t offset, uint32_t value, size_t size) {
    putNumber(&bytes.at(offset), value, size, bigEndian);
    return *this;
}

DpxFile& DpxFile::setFloat(size_t offset, float value) {
    return set(offset, std::bit_cast<uint32_t>(value));
}

DpxFile& DpxFile::setText(size_t offset, const std::string& text) {
    std::copy_n(text.c_str(), text.size() + 1, &bytes.at(offset));
    return *this;
}

uint32_t fieldOf(const Data& file, size_t offset, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; ++i) value = value << 8 | file.at(offset + i);
    return value;
}

VideoInfo describeDpx(const Data& file, VideoInfo known) {
    known.codec = "dpx";
    return describe(known, {toBytes(file)});
}

Data decodeDpx(const Data& file, const std::string& layout) {
    Decoder decoder(device(), {.codec = "dpx"});
    const Frame frame = decodeAll(decoder, {{toBytes(file)}}).at(0);
    return toData(download(device(), frame, layout.empty() ? defaultLayout(frame.format) : layout));
}

VideoInfo dpxStream(const std::string& layout, uint32_t width, uint32_t height) {
    return {.codec = "dpx", .width = width, .height = height, .format = pixelFormatOf(layout)};
}

std::vector<Data> encodeDpx(const VideoInfo& stream, const Data& picture,
                            const std::map<std::string, std::string>& settings, size_t count) {
    Encoder encoder(device(), stream, {settings});
    const Frame frame =
        upload(device(), toBytes(picture), stream.width, stream.height, defaultLayout(stream.format));
    std::vector<Data> files;
    for (const Packet& packet : encodeAll(encoder, std::vector(count, frame)))
        files.push_back(toData(packet.data));
    return files;
}

}  // namespace vulcine::test
