#include "codecs/vc2/transform.hpp"

#include <fmt/format.h>

#include "vulcine/video_info.hpp"

namespace vulcine::vc2 {
namespace {

/// Limits that keep the shaders' sums within 32 bits.
constexpr uint32_t mostSliceBytes = 1 << 28;
constexpr uint32_t largestScaler = 1 << 20;

/// 12.4.5.2
SliceSizing readSizing(HeaderReader& reader, bool lowDelay) {
    const uint32_t first = reader.number();
    const uint32_t second = reader.number();
    const bool valid = second != 0 && (lowDelay ? first >= second && first / second < mostSliceBytes - 1
                                                : first < mostSliceBytes && second <= largestScaler);
    if (!valid) throw DataError("the size of the slices is invalid");
    return lowDelay ? SliceSizing{.numerator = first, .denominator = second} : SliceSizing{first, second};
}

/// 12.4.5.3
std::vector<uint32_t> readMatrix(HeaderReader& reader, const Transform& transform) {
    if (!reader.flag()) {
        const auto matrix = defaultMatrix(transform);
        if (!matrix) throw DataError("the transform has no default quantisation matrix, and none is given");
        return *matrix;
    }
    std::vector<uint32_t> matrix(transform.subbandCount());
    for (uint32_t& entry : matrix) entry = reader.number();
    return matrix;
}

}  // namespace

TransformParameters readTransformParameters(HeaderReader& reader, uint32_t version, bool lowDelay) {
    Transform transform{lowDelay};
    transform.verticalWavelet = reader.number();
    transform.depth = reader.number();
    transform.horizontalWavelet = version >= 3 && reader.flag() ? reader.number() : transform.verticalWavelet;
    transform.horizontalDepth = version >= 3 && reader.flag() ? reader.number() : 0;
    if (transform.verticalWavelet >= noWavelet || transform.horizontalWavelet >= noWavelet)
        throw DataError("the wavelet is unknown");
    if (uint64_t{transform.depth} + transform.horizontalDepth > mostLevels)
        throw DataError(fmt::format("the transform has over {} levels", mostLevels));

    transform.slicesAcross = reader.number();
    transform.slicesDown = reader.number();
    if (transform.slicesAcross > maxPictureSide || transform.slicesDown > maxPictureSide ||
        transform.sliceCount() == 0 || transform.sliceCount() > mostSlices) {
        throw DataError(
            fmt::format("a picture cannot have {}x{} slices", transform.slicesAcross, transform.slicesDown));
    }
    const SliceSizing sizing = readSizing(reader, lowDelay);
    transform.matrix = readMatrix(reader, transform);
    return {transform, sizing};
}

void writeTransformParameters(HeaderWriter& writer, uint32_t version, const TransformParameters& parameters) {
    const auto& [transform, sizing] = parameters;
    writer.number(transform.verticalWavelet);
    writer.number(transform.depth);
    if (version >= 3) {
        if (writer.flag(transform.horizontalWavelet != transform.verticalWavelet))
            writer.number(transform.horizontalWavelet);
        if (writer.flag(transform.horizontalDepth != 0)) writer.number(transform.horizontalDepth);
    }
    writer.number(transform.slicesAcross);
    writer.number(transform.slicesDown);
    writer.number(transform.lowDelay ? sizing.numerator : sizing.prefixBytes);
    writer.number(transform.lowDelay ? sizing.denominator : sizing.scaler);
    writer.flag(false);
}

}  // namespace vulcine::vc2
