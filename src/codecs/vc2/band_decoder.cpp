// Keeps a picture's subbands on the device, and makes each row once all the slices that it depends on are
// there.

#include <algorithm>

#include "codecs/vc2/codec.hpp"
#include "codecs/vc2/data_units.hpp"
#include "codecs/vc2/slice_decoding.hpp"
#include "gpu/transfer.hpp"
#include "vulcine/bands.hpp"

namespace vulcine {

class BandDecoder::Impl {
public:
    explicit Impl(Device device) : device_(std::move(device)) {}

    std::vector<Band> send(const Bytes& units) {
        if (units.size() > vc2::largestPacket)
            throw UsageError("data units must be sent under 2 GB at a time");
        units_ = device_.context().allocate(units.size());
        gpu::upload(device_.context(), units, units_);
        for (size_t position = 0; position < units.size();) {
            try {
                if (const std::optional<vc2::Piece> piece = reader_.next(units, position)) add(*piece);
            } catch (const UnsupportedData&) {
                decodeWaiting();
                throw;
            } catch (const DataError& error) {
                vc2::report(damage_, error.what());
            }
        }
        decodeWaiting();
        return std::exchange(bands_, {});
    }

    std::vector<Band> flush() {
        finishPicture();
        return std::exchange(bands_, {});
    }

    const VideoInfo& info() const { return stream_; }

private:
    struct OpenPicture {
        vc2::Layout layout;
        vc2::SliceSizing sizing;
        uint32_t number;
        uint32_t slicesBefore;
        gpu::Buffer coefficients;
        uint32_t decoded = 0;           ///< Slices.
        std::vector<uint32_t> waiting;  ///< The starts of those after them.
    };

    void add(const vc2::Piece& piece) {
        if (piece.opens) openPicture(piece.picture);
        if (!open_ || piece.firstSlice < open_->decoded + open_->waiting.size())
            throw DataError("a fragment is out of order");
        if (piece.slices.doubtful) vc2::report(damage_, vc2::doubtfulSlices);
        open_->waiting.resize(piece.firstSlice - open_->decoded, vc2::missingSlice);
        open_->waiting.insert(open_->waiting.end(), piece.slices.starts.begin(), piece.slices.starts.end());
    }

    void openPicture(uint32_t number) {
        finishPicture();
        const vc2::SequenceHeader& sequence = reader_.sequence();
        const auto& [transform, sizing] = reader_.parameters();
        const vc2::Layout layout(sequence, transform, vc2::Layout::Use::Decoding);
        const gpu::Buffer coefficients = device_.context().allocate(layout.coefficientBytes());
        open_.reset(new OpenPicture{layout, sizing, number,
                                    number % sequence.picturesInFrame() * transform.sliceCount(),
                                    coefficients});
        stream_ = {.codec = "vc2"};
        vc2::describeSequence(stream_, sequence);
        vc2::describeTransform(stream_, transform);
    }

    void finishPicture() {
        if (!open_) return;
        open_->waiting.resize(open_->layout.transform().sliceCount() - open_->decoded, vc2::missingSlice);
        decodeWaiting();
        open_.reset();
    }

    void decodeWaiting() {
        if (!open_ || open_->waiting.empty()) return;
        const vc2::Layout& layout = open_->layout;
        const vc2::Range slices{open_->decoded,
                                open_->decoded + static_cast<uint32_t>(open_->waiting.size())};
        const auto rowsFrom = [&](uint32_t count) {
            return layout.synthesizable(count / layout.transform().slicesAcross).back()[0];
        };
        const uint32_t top = rowsFrom(slices.first);
        Frame rows =
            allocateFrame(device_.context(), stream_.width, rowsFrom(slices.end) - top, stream_.format);
        // Shaders count rows from the top of the picture.
        Picture target = pictureOf(rows);
        for (uint32_t plane = 0; plane < vc2::componentCount; ++plane)
            target.planes[plane] -= uint64_t{top >> rows.format.shiftY(plane)} * target.strides[plane];

        vc2::decodeSlices(device_.context(), layout,
                          {{units_, open_->waiting, open_->sizing, open_->slicesBefore, open_->coefficients,
                            target, &damage_}},
                          slices);
        open_->decoded = slices.end;
        open_->waiting.clear();
        if (rows.height == 0) return;
        rows.damage = std::exchange(damage_, {});
        bands_.push_back({open_->number, top, std::move(rows)});
    }

    Device device_;
    VideoInfo stream_;
    vc2::UnitReader reader_;
    gpu::Buffer units_;  ///< Those last sent.
    std::unique_ptr<OpenPicture> open_;
    std::vector<Damage> damage_;  ///< This and the next are yet to be handed out.
    std::vector<Band> bands_;
};

BandDecoder::BandDecoder(const Device& device) : impl_(std::make_unique<Impl>(device)) {}
BandDecoder::BandDecoder(BandDecoder&&) noexcept = default;
BandDecoder& BandDecoder::operator=(BandDecoder&&) noexcept = default;
BandDecoder::~BandDecoder() = default;

std::vector<Band> BandDecoder::send(const Bytes& units) {
    return impl_->send(units);
}

std::vector<Band> BandDecoder::flush() {
    return impl_->flush();
}

const VideoInfo& BandDecoder::info() const {
    return impl_->info();
}

}  // namespace vulcine
