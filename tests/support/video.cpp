// The device, pictures and codecs.

#include <algorithm>
#include <bit>

#include "support/support.hpp"

namespace vulcine::test {
namespace {

uint32_t makeSample(uint32_t x, uint32_t y, uint32_t plane, uint32_t depth, Content content, uint32_t seed,
                    std::mt19937& random) {
    const uint32_t peak = (1U << depth) - 1;
    if (content == Content::Noise || content == Content::Bits) return random() & peak;
    if (content == Content::Flat) return (seed * 7919 + plane * 104729) & peak;
    if (content == Content::Checkerboard) return (x + y + plane + seed) % 2 * peak;
    const uint32_t patch = ((x + seed) / 23 + y / 13) % 4;
    if (patch == 0) return peak / (plane + 1);
    const uint32_t gradient = (x * (plane + 1) + 2 * y + 50 * patch) << (depth - 8);
    return (gradient + (patch == 1 ? 0 : random() % (patch << (depth - 7)))) & peak;
}

void append(Data& data, uint32_t sample, const PixelFormat& format, Content content, std::mt19937& random) {
    if (content == Content::Bits) {
        if (format.depth == 32) sample = sample << 16 | (random() & 0xFFFF);
    } else if (format.isFloat()) {
        sample = format.half ? sample * 0x3C00 / 65535
                             : std::bit_cast<uint32_t>(static_cast<float>(sample) / 65535);
    }
    for (uint32_t byte = 0; byte < format.bytesPerSample(); ++byte) data.push_back(sample >> (8 * byte));
}

template <class Coder, class Input>
auto codeAll(Coder& coder, const std::vector<Input>& inputs) {
    std::vector<typename decltype(coder.receive())::value_type> outputs;
    for (const Input& input : inputs) {
        coder.send(input);
        if (auto output = coder.receive()) outputs.push_back(*output);
    }
    coder.flush();
    while (auto output = coder.receive()) outputs.push_back(*output);
    return outputs;
}

}  // namespace

std::string deviceChoice() {
    const char* choice = std::getenv("VULCINE_TEST_DEVICE");
    return choice != nullptr ? choice : "auto";
}

const Device& device() {
    // Never closed: the validation layers are gone by the time static objects are destroyed.
    static const auto* const shared = new Device({.choice = deviceChoice()});
    return *shared;
}

Bytes toBytes(const Data& data) {
    Bytes bytes(data.size());
    std::ranges::copy(data, bytes.data());
    return bytes;
}

Data toData(const Bytes& bytes) {
    return {bytes.begin(), bytes.end()};
}

testing::AssertionResult sameBytes(const Data& actual, const Data& expected) {
    if (actual.size() != expected.size()) {
        return testing::AssertionFailure() << actual.size() << " bytes instead of " << expected.size();
    }
    const auto [got, wanted] = std::ranges::mismatch(actual, expected);
    if (got == actual.end()) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "byte " << got - actual.begin() << " is " << int{*got} << " instead of " << int{*wanted};
}

Data makePicture(uint32_t width, uint32_t height, const PixelFormat& format, Content content, uint32_t seed) {
    std::mt19937 random(seed);
    const uint32_t depth = std::min(format.depth, 16U);
    // Grey with alpha has only interleaved layouts.
    const uint32_t interleaved = format.model == ColorModel::Gray ? format.planeCount() : 1;
    Data data;
    for (uint32_t plane = 0; plane < format.planeCount(); plane += interleaved) {
        for (uint32_t y = 0; y < format.planeHeight(plane, height); ++y) {
            for (uint32_t i = 0; i < format.planeWidth(plane, width) * interleaved; ++i) {
                append(data,
                       makeSample(i / interleaved, y, plane + i % interleaved, depth, content, seed, random),
                       format, content, random);
            }
        }
    }
    return data;
}

std::vector<Frame> decodeAll(Decoder& decoder, const std::vector<Packet>& packets) {
    return codeAll(decoder, packets);
}

std::vector<Packet> encodeAll(Encoder& encoder, const std::vector<Frame>& frames) {
    return codeAll(encoder, frames);
}

}  // namespace vulcine::test
