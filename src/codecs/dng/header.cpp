#include "codecs/dng/header.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "picture/timecode.hpp"

namespace vulcine::dng {
namespace {

enum class Tag : uint16_t {
    SubfileType = 254,
    Width = 256,
    Height = 257,
    BitsPerSample = 258,
    Compression = 259,
    Photometric = 262,
    StripOffsets = 273,
    Orientation = 274,
    SamplesPerPixel = 277,
    RowsPerStrip = 278,
    StripByteCounts = 279,
    PlanarConfiguration = 284,
    Software = 305,
    CfaRepeatPatternDim = 33421,
    CfaPattern = 33422,
    DngVersion = 50706,
    DngBackwardVersion = 50707,
    UniqueCameraModel = 50708,
    BlackLevel = 50714,
    WhiteLevel = 50717,
    DefaultScale = 50718,
    DefaultCropOrigin = 50719,
    DefaultCropSize = 50720,
    ColorMatrix1 = 50721,
    AsShotNeutral = 50728,
    BaselineExposure = 50730,
    CalibrationIlluminant1 = 50778,
    TimeCodes = 51043,  // This and the next are CinemaDNG's.
    FrameRate = 51044,
};

enum class Type : uint16_t { Byte = 1, Ascii = 2, Short = 3, Long = 4, Rational = 5, SignedRational = 10 };

/// Far more than the directory and its values take.
constexpr uint32_t headerSize = 1024;

using Numbers = std::vector<int64_t>;

void append(std::vector<uint8_t>& bytes, int64_t number, size_t size) {
    for (size_t i = 0; i < size; ++i) bytes.push_back(number >> 8 * i);
}

/// The one image file directory of a little-endian TIFF file.
class Directory {
public:
    /// A rational takes two numbers.
    void set(Tag tag, Type type, const Numbers& numbers) {
        const bool rational = type == Type::Rational || type == Type::SignedRational;
        Entry& entry = entries_[tag] = {type, numbers.size() / (rational ? 2 : 1)};
        for (const int64_t number : numbers) {
            append(entry.value, number, type <= Type::Ascii ? 1 : type == Type::Short ? 2 : 4);
        }
    }

    void setText(Tag tag, std::string_view text) {
        Numbers letters(text.begin(), text.end());
        letters.push_back(0);
        set(tag, Type::Ascii, letters);
    }

    void setReals(Tag tag, Type type, const std::vector<double>& reals) {
        constexpr int64_t denominator = 1000000;
        Numbers numbers;
        for (const double real : reals)
            numbers.insert(numbers.end(), {std::llround(real * denominator), denominator});
        set(tag, type, numbers);
    }

    /// With the file's header before it, and after it the values that do not fit their entries.
    std::vector<uint8_t> write() const {
        std::vector<uint8_t> bytes{'I', 'I', 42, 0, 8, 0, 0, 0};
        append(bytes, std::ssize(entries_), 2);
        const size_t valuesStart = bytes.size() + 12 * entries_.size() + 4;
        std::vector<uint8_t> values;
        for (const auto& [tag, entry] : entries_) {
            append(bytes, static_cast<int64_t>(tag), 2);
            append(bytes, static_cast<int64_t>(entry.type), 2);
            append(bytes, entry.count, 4);
            if (entry.value.size() <= 4) {
                bytes.insert(bytes.end(), entry.value.begin(), entry.value.end());
                append(bytes, 0, 4 - entry.value.size());
            } else {
                append(bytes, valuesStart + values.size(), 4);
                values.insert(values.end(), entry.value.begin(), entry.value.end());
                append(values, 0, values.size() % 2);
            }
        }
        append(bytes, 0, 4);
        bytes.insert(bytes.end(), values.begin(), values.end());
        return bytes;
    }

private:
    struct Entry {
        Type type;
        size_t count;
        std::vector<uint8_t> value;
    };

    std::map<Tag, Entry> entries_;
};

void setStorage(Directory& directory, const VideoInfo& stream) {
    constexpr int colorFilterArray = 32803;
    directory.set(Tag::DngVersion, Type::Byte, {1, 4, 0, 0});
    directory.set(Tag::DngBackwardVersion, Type::Byte, {1, 1, 0, 0});
    directory.setText(Tag::Software, "Vulcine");
    directory.setText(Tag::UniqueCameraModel, "Unknown camera");
    directory.set(Tag::SubfileType, Type::Long, {0});
    directory.set(Tag::Width, Type::Long, {stream.width});
    directory.set(Tag::Height, Type::Long, {stream.height});
    directory.set(Tag::BitsPerSample, Type::Short, {16});
    directory.set(Tag::Photometric, Type::Short, {colorFilterArray});
    for (const Tag tag :
         {Tag::Compression, Tag::Orientation, Tag::SamplesPerPixel, Tag::PlanarConfiguration}) {
        directory.set(tag, Type::Short, {1});
    }
    directory.set(Tag::StripOffsets, Type::Long, {headerSize});
    directory.set(Tag::RowsPerStrip, Type::Long, {stream.height});
    directory.set(Tag::StripByteCounts, Type::Long, {int64_t{2} * stream.width * stream.height});
}

void setGeometry(Directory& directory, const VideoInfo& stream, const Sensor& sensor) {
    Numbers colors;
    for (const char letter : mosaicPatterns.at(sensor.redPlace))
        colors.push_back(std::string_view("RGB").find(letter));
    directory.set(Tag::CfaRepeatPatternDim, Type::Short, {2, 2});
    directory.set(Tag::CfaPattern, Type::Byte, colors);
    const auto [left, right, top, bottom] = sensor.crop;
    directory.set(Tag::DefaultCropOrigin, Type::Long, {left, top});
    directory.set(Tag::DefaultCropSize, Type::Long,
                  {stream.width - left - right, stream.height - top - bottom});
    if (const Rational aspect = stream.sampleAspect; aspect.known()) {
        directory.set(Tag::DefaultScale, Type::Rational, {aspect.num, aspect.den, 1, 1});
    }
}

/// DNG's matrix runs the other way, from XYZ to samples that are not yet balanced. The sensor's takes the
/// scene's white to D65, so that is the light in which a reader will think that the frame was shot.
void setColor(Directory& directory, const Sensor& sensor) {
    constexpr int d65 = 21;
    const Matrix fromXyz = sensor.toXyz ? inverted(*sensor.toXyz) : xyzToBt709;
    std::vector<double> neutral;
    std::vector<double> matrix;
    for (size_t color = 0; color < 3; ++color) {
        neutral.push_back(std::ranges::min(sensor.whiteBalance) / sensor.whiteBalance[color]);
        for (const double entry : fromXyz[color]) matrix.push_back(entry * neutral.back());
    }
    directory.set(Tag::BlackLevel, Type::Long, {sensor.black});
    directory.set(Tag::WhiteLevel, Type::Long, {sensor.white});
    directory.set(Tag::CalibrationIlluminant1, Type::Short, {d65});
    directory.setReals(Tag::ColorMatrix1, Type::SignedRational, matrix);
    directory.setReals(Tag::AsShotNeutral, Type::Rational, neutral);
    directory.setReals(Tag::BaselineExposure, Type::SignedRational, {std::log2(sensor.peak())});
}

void setTiming(Directory& directory, const VideoInfo& stream, uint64_t index) {
    const Rational rate = stream.frameRate;
    if (!rate.known()) return;
    directory.set(Tag::FrameRate, Type::SignedRational, {rate.num, rate.den});
    if (!stream.timecode) return;
    if (const auto word = timecodeWord(stream.timecode->advanced(index, rate), rate)) {
        directory.set(Tag::TimeCodes, Type::Byte, {*word, *word >> 8, *word >> 16, *word >> 24, 0, 0, 0, 0});
    }
}

}  // namespace

std::vector<uint8_t> writeHeader(const VideoInfo& stream, const Sensor& sensor, uint64_t index) {
    Directory directory;
    setStorage(directory, stream);
    setGeometry(directory, stream, sensor);
    setColor(directory, sensor);
    setTiming(directory, stream, index);
    std::vector<uint8_t> header = directory.write();
    header.resize(headerSize);
    return header;
}

}  // namespace vulcine::dng
