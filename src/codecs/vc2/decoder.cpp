// Decodes batches of VC-2 frames. The host finds the slices, one shader reads them into subbands, and another
// runs once for each level of the transform.

#include <algorithm>

#include "codecs/vc2/codec.hpp"
#include "codecs/vc2/data_units.hpp"
#include "codecs/vc2/slice_decoding.hpp"

namespace vulcine::vc2 {
namespace {

/// A packet is given up after so many units that make no sense.
constexpr uint32_t mostBadUnits = 1024;

struct CodedPicture {
    std::shared_ptr<const Layout> layout;  ///< Null until the picture is found.
    SequenceHeader sequence;
    SliceSizing sizing{};
    std::vector<uint32_t> starts;
};

struct CodedPictures {
    std::array<CodedPicture, 2> pictures;  ///< The second is for a field.
    std::vector<Damage> damage;
};

/// Pictures that can share dispatches.
struct Group {
    const CodedPicture* first;
    std::vector<CodedSlices> pictures;
};

class Vc2Decoder : public CodecDecoder {
public:
    Vc2Decoder(gpu::Context& context, VideoInfo stream)
        : context_(context), stream_(std::move(stream)), reader_(stream_.configuration) {}

    gpu::BatchPlan plan() const override { return {.items = framesToFill(context_, stream_), .threads = 3}; }

    uint64_t workingBytes(std::span<const uint8_t> packet) const override {
        try {
            UnitReader reader = reader_;
            size_t position = 0;
            reader.next(packet, position, UnitReader::Slices::Skipped);
            return reader.sequence().picturesInFrame() * layoutFor(reader).coefficientBytes();
        } catch (const DataError&) {
            return 0;
        }
    }

    std::any parse(std::span<const uint8_t> packet) const override {
        if (packet.size() > largestPacket) throw DataError("the frame is over 2 GB");
        UnitReader reader = reader_;
        CodedPictures frame;
        CodedPicture* open = nullptr;
        uint32_t badUnits = 0;
        for (size_t position = 0; position < packet.size() && badUnits < mostBadUnits;) {
            try {
                const bool leading = reader.framesBegun() == 0;
                const std::optional<Piece> piece = reader.next(packet, position);
                if (!piece) break;
                // It may have been a whole picture. What is lost later shows as missing slices.
                if (leading && reader.skippedBytes())
                    report(frame.damage, "a data unit before the picture is lost");
                add(frame, open, reader, *piece);
            } catch (const DataError& error) {
                report(frame.damage, error.what());
                ++badUnits;
            }
        }
        auto& [first, second] = frame.pictures;
        const CodedPicture& found = first.layout ? first : second;
        if (!found.layout)
            throw DataError(frame.damage.empty() ? "there is no picture" : frame.damage[0].cause);
        // A field that is missing is replaced by the other.
        if (found.sequence.fields && !(first.layout && second.layout)) {
            report(frame.damage, "a field is missing");
            (first.layout ? second : first) = found;
        }
        return frame;
    }

    void decode(std::span<DecodeTask> tasks) override {
        std::vector<Group> groups;
        for (DecodeTask& task : tasks) {
            const auto& frame = std::any_cast<const CodedPictures&>(task.header);
            task.frame.damage = frame.damage;
            for (uint32_t number = 0; number < frame.pictures[0].sequence.picturesInFrame(); ++number) {
                const CodedPicture& picture = frame.pictures[number];
                groupOf(groups, picture)
                    .pictures.push_back(
                        {.packet = task.packet,
                         .starts = picture.starts,
                         .sizing = picture.sizing,
                         .slicesBefore = number * frame.pictures[0].layout->transform().sliceCount(),
                         .target = pictureOf(task.frame, picture.sequence.rowsOf(number)),
                         .damage = &task.frame.damage});
            }
        }
        for (Group& group : groups) {
            const Layout& layout = *group.first->layout;
            for (CodedSlices& picture : group.pictures)
                picture.coefficients = context_.allocate(layout.coefficientBytes());
            decodeSlices(context_, layout, std::exchange(group.pictures, {}),
                         {0, layout.transform().sliceCount()});
        }
    }

private:
    Layout layoutFor(const UnitReader& reader) const {
        const SequenceHeader& sequence = reader.sequence();
        checkSamePicture(stream_, sequence.width, sequence.height, sequence.format());
        return {sequence, reader.parameters().transform, Layout::Use::Decoding};
    }

    /// `open` is the picture to which fragments go.
    void add(CodedPictures& frame, CodedPicture*& open, const UnitReader& reader, const Piece& piece) const {
        if (piece.opens) {
            open = nullptr;
            const SequenceHeader& sequence = reader.sequence();
            const uint32_t number = piece.picture % sequence.picturesInFrame();
            const CodedPicture& other = frame.pictures[1 - number];
            if (frame.pictures[number].layout || (other.layout && other.sequence != sequence))
                throw DataError("the packet holds more than one frame");
            const auto layout = std::make_shared<const Layout>(layoutFor(reader));
            open = &frame.pictures[number];
            *open = {layout, sequence, reader.parameters().sizing};
            open->starts.assign(layout->transform().sliceCount(), missingSlice);
        }
        if (open == nullptr) return;
        if (piece.slices.doubtful) report(frame.damage, doubtfulSlices);
        std::ranges::copy(piece.slices.starts, open->starts.begin() + piece.firstSlice);
    }

    static Group& groupOf(std::vector<Group>& groups, const CodedPicture& picture) {
        const auto group = std::ranges::find_if(groups, [&](const Group& group) {
            return group.first->sequence == picture.sequence &&
                   group.first->layout->transform() == picture.layout->transform();
        });
        return group != groups.end() ? *group : groups.emplace_back(Group{&picture});
    }

    gpu::Context& context_;
    VideoInfo stream_;
    UnitReader reader_;  ///< Each packet starts from a copy.
};

}  // namespace

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream) {
    return std::make_unique<Vc2Decoder>(context, stream);
}

}  // namespace vulcine::vc2
