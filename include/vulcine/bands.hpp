#pragma once

// VC-2 with less than a frame of delay. A *band* is a Frame as wide as the stream, which holds a run of the
// rows of a picture. A picture is a frame, or one field where fields are coded.
//
//     for (const Frame& rows : camera)
//         for (const Bytes& unit : encoder.send(rows)) link.write(unit);
//
//     while (auto unit = link.read())
//         for (const Band& band : decoder.send(*unit)) show(band.rows, band.top);
//
// Each call does its work at once and waits for it. Use an object from one thread at a time.

#include <cstdint>
#include <memory>
#include <vector>

#include "vulcine/encoder.hpp"

namespace vulcine {

class BandEncoder {
public:
    /// As an Encoder for the codec `vc2`, but it always writes fragments.
    BandEncoder(const Device& device, const VideoInfo& stream, const EncoderOptions& options = {});
    BandEncoder(BandEncoder&&) noexcept;
    BandEncoder& operator=(BandEncoder&&) noexcept;
    ~BandEncoder();

    /// Takes the next rows of the picture: any number that it has left, and an even number for 4:2:0.
    /// Returns the data units that are now finished, with a fragment for each row of slices. At a set rate
    /// they come to exactly those rows' share of it. The last band of a picture gives all that remains.
    std::vector<Bytes> send(const Frame& band);

    const VideoInfo& info() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

struct Band {
    uint32_t picture = 0;  ///< The stream's number for it. The earlier field of a frame has an even one.
    uint32_t top = 0;      ///< Its first row in the picture.
    Frame rows;            ///< Its `damage` is what was found since the band before.
};

/// Decodes any VC-2 stream, though only one of fragments gives rows early. A link cannot wait, so damage
/// is concealed and listed, and never thrown.
class BandDecoder {
public:
    explicit BandDecoder(const Device& device);
    BandDecoder(BandDecoder&&) noexcept;
    BandDecoder& operator=(BandDecoder&&) noexcept;
    ~BandDecoder();

    /// Takes one or more whole data units, and returns the rows that they complete, in order.
    /// Slices that were skipped count as lost. Throws UnsupportedData for Dirac.
    std::vector<Band> send(const Bytes& units);

    /// Gives up on the rest of the picture, and returns its remaining rows.
    std::vector<Band> flush();

    /// Describes the frames, once a picture has started.
    const VideoInfo& info() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace vulcine
