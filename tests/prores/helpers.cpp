#include "prores/helpers.hpp"

#include <algorithm>
#include <cmath>

namespace vulcine::test::prores {
namespace {

/// From -1 to 1, and the same with every standard library.
double signedShare(std::mt19937& random) {
    return static_cast<double>(random()) / (1U << 31) - 1;
}

/// Adds random heights, `spacing` pixels apart, with straight slopes between them.
void addHills(Image& image, uint32_t spacing, double height, std::mt19937& random) {
    const uint32_t columns = image.width / spacing + 2;
    const uint32_t rows = image.height / spacing + 2;
    Samples knots(size_t{4} * columns * rows);
    for (double& knot : knots) knot = height * signedShare(random);
    image.forEach([&](uint32_t plane, uint32_t x, uint32_t y) {
        const double* corner = &knots[(plane * rows + y / spacing) * columns + x / spacing];
        const double across = static_cast<double>(x % spacing) / spacing;
        const double down = static_cast<double>(y % spacing) / spacing;
        const double top = corner[0] + (corner[1] - corner[0]) * across;
        const double bottom = corner[columns] + (corner[columns + 1] - corner[columns]) * across;
        image.at(plane, x, y) += (top + (bottom - top) * down) * (image.format().isChroma(plane) ? 0.5 : 1);
    });
}

void fillLevels(std::vector<int>& levels, uint32_t step, std::mt19937& random) {
    const size_t blocks = levels.size() / 64;
    const uint32_t spacing = 1U << random() % 9;
    // Coarse steps get few levels, so that the samples are not far out of range.
    const uint32_t sparseness = std::max(spacing, step / 256);
    const uint32_t loudest = std::max(2048 / step >> random() % 8, 1U);
    const uint32_t dcRange = 8192 / step >> random() % 12;
    for (size_t i = 0; i < levels.size(); ++i) {
        if (i >= blocks && random() % sparseness != 0) continue;
        const uint32_t range = i < blocks ? dcRange : loudest;
        levels[i] = static_cast<int>(random() % (2 * range + 1) - range);
    }
}

void fillAlpha(std::vector<int>& alpha, uint32_t bits, std::mt19937& random) {
    constexpr std::array longestRuns{1U, 3U, 18U, 4000U};
    const uint32_t longest = longestRuns[random() % longestRuns.size()];
    uint32_t value = 0;
    for (size_t i = 0; i < alpha.size();) {
        const uint32_t kind = random() % 8;
        const uint32_t step = random() % 131 - 65;
        value = kind == 0 ? 0 : kind == 1 ? ~0U : kind == 2 ? random() : value + step;
        for (uint32_t run = 1 + random() % longest; run > 0 && i < alpha.size(); --run)
            alpha[i++] = static_cast<int>(value % (1U << bits));
    }
}

}  // namespace

const std::vector<Profile>& profiles() {
    static const std::vector<Profile> all{
        {"proxy", "apco", "yuv422p10le", 12},    {"lt", "apcs", "yuv422p10le", 29},
        {"standard", "apcn", "yuv422p10le", 42}, {"hq", "apch", "yuv422p10le", 63},
        {"4444", "ap4h", "yuv444p12le", 94},     {"4444xq", "ap4x", "yuv444p12le", 141}};
    return all;
}

const Profile& profileNamed(const std::string& name) {
    return profiles().at(std::ranges::find(profiles(), name, &Profile::name) - profiles().begin());
}

Image::Image(uint32_t width, uint32_t height, std::string layout, const Data& bytes)
    : width(width), height(height), layout(std::move(layout)), format_(pixelFormatOf(this->layout)) {
    if (bytes.size() != layoutSize(this->layout, width, height))
        throw std::runtime_error(fmt::format("{} bytes are no {}x{} picture", bytes.size(), width, height));
    const size_t size = format_.bytesPerSample();
    samples.resize(bytes.size() / size);
    for (size_t i = 0; i < samples.size(); ++i)
        samples[i] = size == 1 ? bytes[i] : bytes[2 * i] | bytes[2 * i + 1] << 8;
}

Image::Image(uint32_t width, uint32_t height, const std::string& layout, Content content, uint32_t seed)
    : Image(width, height, layout, makePicture(width, height, pixelFormatOf(layout), content, seed)) {}

Image::Image(const Frame& frame)
    : Image(frame.width, frame.height, defaultLayout(frame.format),
            toData(download(device(), frame, defaultLayout(frame.format)))) {}

size_t Image::indexOf(uint32_t plane, uint32_t x, uint32_t y) const {
    size_t index = size_t{y} * format_.planeWidth(plane, width) + x;
    while (plane-- > 0) index += size_t{height} * format_.planeWidth(plane, width);
    return index;
}

Data Image::bytes() const {
    Data data;
    for (const double sample : samples) {
        const auto code = static_cast<uint32_t>(sample);
        data.push_back(code);
        if (format_.bytesPerSample() == 2) data.push_back(code >> 8);
    }
    return data;
}

Samples Image::color(uint32_t depth) const {
    Samples part(samples.begin(), samples.begin() + static_cast<ptrdiff_t>(indexOf(3, 0, 0)));
    const double scale = std::ldexp(1, static_cast<int>(depth - format_.depth));
    for (double& sample : part) sample *= scale;
    return part;
}

Samples Image::alpha(uint32_t depth) const {
    Samples part(samples.begin() + static_cast<ptrdiff_t>(indexOf(3, 0, 0)), samples.end());
    for (double& sample : part) sample = sample * ((1U << depth) - 1) / ((1U << format_.depth) - 1);
    return part;
}

Image landscape(uint32_t width, uint32_t height, const std::string& layout, double grain, uint32_t seed) {
    std::mt19937 random(seed);
    Image image(width, height, layout, Data(layoutSize(layout, width, height)));
    for (const uint32_t spacing : {3, 7, 19, 61}) addHills(image, spacing, 0.02 * std::sqrt(spacing), random);
    const double scale = 1U << image.format().depth;
    for (double& sample : image.samples)
        sample = std::floor(scale * std::clamp(0.5 + sample + grain * signedShare(random), 0.01, 0.99));
    return image;
}

rdd36::Contents randomContents(const rdd36::Header& header, uint32_t log2SliceLength, uint32_t seed) {
    std::mt19937 random(seed);
    rdd36::Contents contents = rdd36::blank(header, log2SliceLength);
    const uint32_t weight = header.lumaMatrix || header.chromaMatrix ? 63 : 4;
    for (rdd36::Picture& picture : contents.pictures) {
        for (rdd36::Slice& slice : picture.slices) {
            const uint32_t coarsest = random() % 2 == 0 ? 4 : weight == 4 ? 224 : 30;
            const uint32_t index = slice.quantizationIndex = 1 + random() % coarsest;
            for (std::vector<int>& levels : slice.levels)
                fillLevels(levels, weight * (index <= 128 ? index : 4 * index - 384), random);
            fillAlpha(slice.alpha, header.alphaBits, random);
        }
    }
    return contents;
}

std::vector<Frame> decode(const std::vector<Data>& frames, const std::string& fourcc, uint32_t reduction) {
    VideoInfo stream{.codec = "prores"};
    stream.fourcc = fourcc;
    Decoder decoder(device(), stream, {.salvage = true, .reduction = reduction});
    std::vector<Packet> packets;
    packets.reserve(frames.size());
    for (const Data& frame : frames) packets.push_back({toBytes(frame)});
    return decodeAll(decoder, packets);
}

Image decoded(const Data& frame, const std::string& fourcc, uint32_t reduction) {
    const Frame result = decode({frame}, fourcc, reduction).at(0);
    if (!result.damage.empty()) ADD_FAILURE() << result.damage[0].text();
    return Image(result);
}

std::vector<Data> encode(const std::vector<Image>& images, const std::string& profile, VideoInfo tags) {
    tags.codec = "prores";
    tags.width = images.at(0).width;
    tags.height = images[0].height;
    tags.format = images[0].format();
    EncoderOptions options;
    options.settings["profile"] = profile;
    Encoder encoder(device(), tags, options);
    std::vector<Frame> frames;
    frames.reserve(images.size());
    for (const Image& image : images)
        frames.push_back(upload(device(), toBytes(image.bytes()), image.width, image.height, image.layout));
    std::vector<Data> packets;
    for (const Packet& packet : encodeAll(encoder, frames)) packets.push_back(toData(packet.data));
    return packets;
}

Data encoded(const Image& image, const std::string& profile, FieldOrder order) {
    return encode({image}, profile, {.fieldOrder = order}).at(0);
}

std::vector<Data> splitFrames(const Data& stream) {
    std::vector<Data> frames;
    for (auto next = stream.begin(); stream.end() - next >= 4;) {
        const ptrdiff_t size = next[0] << 24 | next[1] << 16 | next[2] << 8 | next[3];
        if (size < 8 || size > stream.end() - next) throw std::runtime_error("a frame's size is wrong");
        frames.emplace_back(next, next + size);
        next += size;
    }
    return frames;
}

std::vector<Data> framesIn(const fs::path& file) {
    return splitFrames(ffmpeg("ffmpeg", {"-i", file, "-map", "0:v:0", "-c", "copy", "-f", "rawvideo", "-"}));
}

testing::AssertionResult within(double tolerance, const Samples& actual, const Samples& expected) {
    if (actual.size() != expected.size())
        return testing::AssertionFailure() << actual.size() << " samples instead of " << expected.size();
    size_t worst = 0;
    const auto error = [&](size_t i) { return std::abs(actual[i] - expected[i]); };
    for (size_t i = 0; i < actual.size(); ++i) worst = error(i) > error(worst) ? i : worst;
    if (actual.empty() || error(worst) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "sample " << worst << " is " << actual[worst] << " instead of " << expected[worst];
}

testing::AssertionResult matchesModel(const Image& image, const rdd36::Contents& contents) {
    const uint32_t depth = image.format().depth;
    Samples color = rdd36::reconstruct(contents, depth);
    const Samples actual = image.color(depth);
    if (color.size() != image.samples.size()) return testing::AssertionFailure() << "the formats differ";
    const Samples alpha(color.begin() + std::ssize(actual), color.end());
    color.resize(actual.size());
    // Ten-bit pictures keep clear of the codes that SDI reserves.
    if (depth == 10) {
        for (double& sample : color) sample = std::clamp(sample, 4.0, 1019.0);
    }
    if (auto result = within(0.5, image.alpha(depth), alpha); !result) return result << " in alpha";
    return within(0.5 + 0.0001 * (1U << depth), actual, color);
}

double psnr(const Image& first, const Image& second) {
    const Samples one = first.color(0);
    const Samples other = second.color(0);
    double sum = 1e-20;
    for (size_t i = 0; i < one.size(); ++i) sum += (one[i] - other.at(i)) * (one[i] - other[i]);
    return -10 * std::log10(sum / static_cast<double>(one.size()));
}

}  // namespace vulcine::test::prores
