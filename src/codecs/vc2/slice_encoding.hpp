#pragma once

// From pixels to data units, for whole pictures and for bands alike. encode.h explains the rate control.

#include <vector>

#include "codecs/vc2/framing.hpp"

namespace vulcine::vc2 {

struct SourcePicture {
    Picture picture;
    uint64_t number;           ///< In the stream.
    gpu::Buffer coefficients;  ///< Holds what earlier rows left.
    uint32_t lastUnit = 0;     ///< The size of the data unit before its next. It is kept up to date.
};

class SliceEncoder {
public:
    enum class Delivery { WholePictures, Bands };

    /// Completes the stream's description. Throws UsageError.
    SliceEncoder(gpu::Context& context, VideoInfo& stream, const Settings& settings, Delivery delivery);

    const Choices& choices() const { return framing_.choices(); }
    const Layout& layout() const { return layout_; }

    /// For one picture, beside its coefficients and its packet.
    uint64_t workingBytes() const;

    /// Takes the same further rows of several pictures, codes the slices that they complete, and waits.
    /// Returns the data units of each frame, or nothing if there are no such slices.
    std::vector<gpu::Buffer> encode(gpu::Commands& commands, std::span<SourcePicture> pictures,
                                    Range rows) const;

private:
    class Batch;

    gpu::Context& context_;
    Framing framing_;
    Layout layout_;
    uint32_t fixedScaler_ = 0;
};

}  // namespace vulcine::vc2
