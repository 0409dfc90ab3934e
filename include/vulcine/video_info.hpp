#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vulcine/pixel_format.hpp"

namespace vulcine {

/// A ratio. A numerator of 0 means unknown.
struct Rational {
    int num = 0;
    int den = 1;

    bool operator==(const Rational&) const = default;
    bool known() const { return num > 0 && den > 0; }
    double value() const { return static_cast<double>(num) / den; }
};

enum class FieldOrder { Unknown, Progressive, TopFirst, BottomFirst };
enum class ColorRange { Unknown, Limited, Full };
enum class ChromaSiting { Unknown, Left, Center, TopLeft, Top, BottomLeft, Bottom };

/// Colour tags. The numbers are the code points of ITU-T H.273.
struct Color {
    static constexpr int unspecified = 2;

    int primaries = unspecified;
    int transfer = unspecified;
    int matrix = unspecified;
    ColorRange range = ColorRange::Unknown;
    ChromaSiting siting = ChromaSiting::Unknown;

    bool operator==(const Color&) const = default;
};

/// The display on which HDR video was mastered (SMPTE ST 2086).
struct MasteringDisplay {
    /// x and y of red, green, blue and white.
    std::array<std::array<double, 2>, 4> chromaticities{};
    double maxLuminance = 0;  ///< In candelas per square metre.
    double minLuminance = 0;

    bool operator==(const MasteringDisplay&) const = default;
};

/// MaxCLL and MaxFALL (CTA-861.3), in candelas per square metre.
struct ContentLight {
    uint32_t brightestPixel = 0;
    uint32_t brightestFrame = 0;

    bool operator==(const ContentLight&) const = default;
};

/// Part of a picture, in pixels from its top left corner.
struct Rectangle {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t width = 0;
    uint32_t height = 0;
};

/// A SMPTE ST 12 time address.
struct Timecode {
    int hours = 0;
    int minutes = 0;
    int seconds = 0;
    int frames = 0;
    bool dropFrame = false;

    bool operator==(const Timecode&) const = default;

    /// Reads `01:02:03:04`, or `01:02:03;04` for drop-frame. Anything else gives no value.
    static std::optional<Timecode> parse(const std::string& text);
    std::string text() const;
    /// The address `count` frames later, wrapping at 24 hours.
    Timecode advanced(int64_t count, Rational frameRate) const;
};

/// Everything about a video stream except its packets.
struct VideoInfo {
    std::string codec;  ///< FFmpeg's name for it: `ffv1`, `dpx`, `rawvideo`.
    uint32_t width = 0;
    uint32_t height = 0;
    PixelFormat format;
    /// The layout to which FFmpeg decodes the stream; for `rawvideo`, that of the packets.
    std::string layout;
    std::vector<uint8_t> configuration;  ///< The codec's private data in the container.

    Rational frameRate;
    Rational sampleAspect;
    FieldOrder fieldOrder = FieldOrder::Unknown;
    Color color;
    std::optional<Timecode> timecode;  ///< Of the first frame.

    /// Metadata that has no field above and travels with the stream as container tags.
    std::map<std::string, std::string> tags;
    /// How the stream is coded, for people to read: version, slices, vendor case.
    std::map<std::string, std::string> details;

    /// The four letters by which containers tell a codec's profiles apart, such as ProRes's `apch`.
    std::string fourcc;

    std::optional<MasteringDisplay> masteringDisplay;
    std::optional<ContentLight> contentLight;
};

/// The key in `Frame::tags` of a frame's ITU-T T.35 messages, such as HDR10+: hexadecimal, parted by spaces.
constexpr const char* t35Tag = "ITU_T_T35";

constexpr uint32_t maxPictureSide = 32768;
constexpr uint64_t maxPicturePixels = uint64_t{1} << 29;

/// Throws DataError for a picture that is empty or over the limits above.
void checkPictureSize(uint64_t width, uint64_t height);

}  // namespace vulcine
