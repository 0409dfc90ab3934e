#include "codecs/ffv1/codec.hpp"

#include <fmt/format.h>

#include "codecs/ffv1/frame_header.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::ffv1 {
namespace {

void describe(VideoInfo& stream, std::span<const uint8_t> firstPacket) {
    checkPictureSize(stream.width, stream.height);
    const auto configuration = configurationOf(stream);
    const FrameHeader frame = readFrameHeader(firstPacket, configuration, stream.width, stream.height);
    if (!frame.parameters) throw DataError("the FFV1 stream does not start with a key frame");
    describeParameters(stream, *frame.parameters);
    if (!frame.slices.empty()) {
        stream.details["context"] =
            frame.parameters->sets[frame.slices[0].sets & 255].isLarge() ? "large" : "small";
    }
    if (stream.fieldOrder == FieldOrder::Unknown) stream.fieldOrder = frame.fieldOrder;
    if (!stream.sampleAspect.known()) stream.sampleAspect = frame.sampleAspect;
}

}  // namespace

std::shared_ptr<const Parameters> configurationOf(const VideoInfo& stream) {
    if (stream.configuration.empty()) return nullptr;
    auto parameters = std::make_shared<const Parameters>(readConfiguration(stream.configuration));
    const uint32_t unitX = parameters->atLeast(4, 3) ? 1U << parameters->shiftX(1) : 1;
    const uint32_t unitY = parameters->atLeast(4, 3) ? 1U << parameters->shiftY(1) : 1;
    if (parameters->isBayer() && (!parameters->atLeast(4, 3) || (stream.width | stream.height) % 2 != 0)) {
        throw DataError("an FFV1 mosaic must be cut into whole cells of 2x2 samples");
    }
    if (parameters->columns > divideUp(stream.width, unitX) ||
        parameters->rows > divideUp(stream.height, unitY)) {
        throw DataError(fmt::format("{}x{} slices do not fit a picture of {}x{}", parameters->columns,
                                    parameters->rows, stream.width, stream.height));
    }
    return parameters;
}

void describeParameters(VideoInfo& stream, const Parameters& parameters) {
    constexpr std::array coders{"Golomb-Rice", "range, default table", "range, custom table"};
    stream.format = parameters.format;
    const bool packed = parameters.isTransformed() && parameters.format.depth == 8;
    stream.layout = !packed ? defaultLayout(parameters.format) : parameters.format.alpha ? "bgra" : "bgr0";
    stream.details["version"] = parameters.version >= 3
                                    ? fmt::format("{}.{}", parameters.version, parameters.microVersion)
                                    : std::to_string(parameters.version);
    stream.details["coder"] = coders.at(static_cast<size_t>(parameters.coder));
    stream.details["slices"] = std::to_string(parameters.cells());
    stream.details["slice CRCs"] = parameters.sliceCrcs ? "yes" : "no";
    stream.details["key frames only"] = parameters.intra ? "yes" : "not declared";
}

const Codec& codec() {
    static const Codec ffv1{
        {"ffv1",
         {{"coder", "FFV1 entropy coder: range (default) or golomb"},
          {"context", "FFV1 context model: small or 0 (default), large or 1"},
          {"slices", "FFV1 slices in a frame, up to 1024 (default: about 8,000 pixels each)"}}},
        describe,
        makeDecoder,
        makeEncoder};
    return ffv1;
}

}  // namespace vulcine::ffv1
