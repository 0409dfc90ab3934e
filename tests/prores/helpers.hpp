#pragma once

#include <fmt/format.h>

#include "prores/model.hpp"
#include "support/support.hpp"

namespace vulcine::test::prores {

using Samples = std::vector<double>;

struct Profile {
    std::string name;
    std::string fourcc;
    std::string layout;  ///< To which it decodes, without alpha.
    double megabits;     ///< Apple's published rate for 720x486 at 29.97 frames a second.

    bool fullChroma() const { return layout == "yuv444p12le"; }
};

/// In the order of FFmpeg's numbers.
const std::vector<Profile>& profiles();
const Profile& profileNamed(const std::string& name);

/// A picture in a planar layout.
struct Image {
    uint32_t width = 0;
    uint32_t height = 0;
    std::string layout;
    Samples samples;

    Image(uint32_t width, uint32_t height, std::string layout, const Data& bytes);
    Image(uint32_t width, uint32_t height, const std::string& layout, Content content, uint32_t seed = 1);
    explicit Image(const Frame& frame);

    PixelFormat format() const { return format_; }
    Data bytes() const;
    double& at(uint32_t plane, uint32_t x, uint32_t y) { return samples.at(indexOf(plane, x, y)); }
    double at(uint32_t plane, uint32_t x, uint32_t y) const { return samples.at(indexOf(plane, x, y)); }
    /// Y, Cb and Cr, or alpha, on the scale of another depth.
    Samples color(uint32_t depth) const;
    Samples alpha(uint32_t depth) const;

    /// Calls `visit(plane, x, y)` for every sample.
    template <class Visit>
    void forEach(Visit visit) const {
        for (uint32_t plane = 0; plane < format_.planeCount(); ++plane) {
            for (uint32_t y = 0; y < height; ++y) {
                for (uint32_t x = 0; x < format_.planeWidth(plane, width); ++x) visit(plane, x, y);
            }
        }
    }

private:
    size_t indexOf(uint32_t plane, uint32_t x, uint32_t y) const;

    PixelFormat format_;
};

/// Like a photograph: detail of every size, fainter as it gets finer, and grain as a share of full scale.
Image landscape(uint32_t width, uint32_t height, const std::string& layout, double grain, uint32_t seed = 1);

/// Fills a frame with levels from sparse to dense, and with alpha that needs every kind of code.
rdd36::Contents randomContents(const rdd36::Header& header, uint32_t log2SliceLength, uint32_t seed);

/// A decoder that salvages, so that damage is in the frames.
std::vector<Frame> decode(const std::vector<Data>& frames, const std::string& fourcc = "",
                          uint32_t reduction = 1);
/// Fails the test if the frame is damaged.
Image decoded(const Data& frame, const std::string& fourcc = "", uint32_t reduction = 1);

/// `tags` may give a field order, colour and so on.
std::vector<Data> encode(const std::vector<Image>& images, const std::string& profile, VideoInfo tags = {});
Data encoded(const Image& image, const std::string& profile, FieldOrder order = FieldOrder::Progressive);

/// Cuts frames that follow one another apart, and takes them out of a container.
std::vector<Data> splitFrames(const Data& stream);
std::vector<Data> framesIn(const fs::path& file);

testing::AssertionResult within(double tolerance, const Samples& actual, const Samples& expected);

/// Whether a picture is the model's, to a rounding and to the precision of the transform.
testing::AssertionResult matchesModel(const Image& image, const rdd36::Contents& contents);

/// Over Y, Cb and Cr, whatever their depths.
double psnr(const Image& first, const Image& second);

}  // namespace vulcine::test::prores
