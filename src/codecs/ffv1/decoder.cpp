// Decodes batches of FFV1 frames.
//
// A slice is serial, and so is a *chain*: a key frame and the frames after it, which inherit its contexts.
// Chains run side by side, the first frame of each in one wave, then the second of each, and so on.

#include <algorithm>
#include <map>

#include "codecs/ffv1/codec.hpp"
#include "codecs/ffv1/frame_header.hpp"
#include "codecs/ffv1/remapping.hpp"
#include "codecs/ffv1/slice_decoding.hpp"
#include "picture/frames.hpp"
#include "vulcine/error.hpp"

namespace vulcine::ffv1 {
namespace {

struct Chain {
    std::shared_ptr<const Parameters> parameters;
    uint64_t nextIndex = 0;
    uint32_t contexts = 0;
    gpu::Buffer states;
    /// By cell, for the slices of version 4 that were reset to more contexts than `states` has room for.
    std::map<uint32_t, gpu::Buffer> largerStates;
    /// By cell, the slice that last reset its contexts. Its width is 0 where they are lost.
    std::vector<Slice> slices;

    /// Notes that a slice resets its contexts, and keeps them in its part of `states`.
    Slice& restart(const Slice& slice) {
        Slice& origin = slices[slice.cell] = slice;
        origin.states = states.address() + slice.cell * parameters->stateBytes(contexts);
        origin.contexts = contexts;
        return origin;
    }
};

struct Link {
    DecodeTask* task;
    std::shared_ptr<Chain> chain;
};

using Wave = std::vector<Link>;

const FrameHeader& headerOf(const DecodeTask& task) {
    return std::any_cast<const FrameHeader&>(task.header);
}

/// Of the largest set that the slices use.
uint32_t contextsOf(const Parameters& parameters, std::span<const Slice> slices) {
    uint64_t contexts = 0;
    for (const QuantizationSet* set : setsOf(parameters, slices))
        contexts = std::max(contexts, set->contextCount());
    return contexts;
}

/// Why a slice cannot go on with the contexts that `origin` reset. Null if it can.
const char* inheritanceFault(const Parameters& parameters, const Slice& origin, const Slice& slice) {
    if (origin.width == 0) return "it depends on a damaged slice of an earlier frame";
    // 5: a slice keeps its place from one frame to the next, but need not keep its sets.
    bool fits = origin.width == slice.width && origin.height == slice.height;
    for (uint32_t plane = 0; origin.sets != slice.sets && plane < parameters.contextPlanes(); ++plane) {
        const auto count = [&](uint32_t sets) {
            return parameters.sets[sets >> 8 * plane & 255].contextCount();
        };
        fits = fits && count(slice.sets) <= count(origin.sets);
    }
    return fits ? nullptr : "it does not fit the contexts that it inherits";
}

class Ffv1Decoder : public CodecDecoder {
public:
    Ffv1Decoder(gpu::Context& context, const VideoInfo& stream)
        : context_(context), stream_(stream), configuration_(configurationOf(stream)) {
        if (!configuration_) return;
        checkSamePicture(stream, stream.width, stream.height, configuration_->format);
        tables_.emplace(context, *configuration_);
    }

    gpu::BatchPlan plan() const override {
        const Parameters parameters = configuration_ ? *configuration_ : Parameters{.format = stream_.format};
        gpu::BatchPlan plan = planBatches(context_, parameters, stream_.width, stream_.height);
        plan.bytesPerItem +=
            Remapping::bytesPerFrame(parameters, stream_.width, stream_.height, Remapping::Direction::Decode);
        if (!parameters.intra) plan.threads = 1;
        return plan;
    }

    // A record often holds a large set that no slice uses, and its contexts would outweigh the frame.
    uint64_t workingBytes(std::span<const uint8_t> packet) const override {
        if (!configuration_) return 1 << 20;
        const bool large = startsWithLargeSet(packet, *configuration_);
        uint64_t contexts = 0;
        for (const QuantizationSet& set : configuration_->sets) {
            if (large || !set.isLarge()) contexts = std::max(contexts, set.contextCount());
        }
        return configuration_->stateBytes(contexts) * configuration_->cells();
    }

    std::any parse(std::span<const uint8_t> packet) const override {
        FrameHeader header = readFrameHeader(packet, configuration_, stream_.width, stream_.height);
        if (header.parameters)
            checkSamePicture(stream_, stream_.width, stream_.height, header.parameters->format);
        return header;
    }

    void decode(std::span<DecodeTask> tasks) override {
        const bool intra = configuration_ && configuration_->intra;
        std::shared_ptr<Chain> chain = intra ? nullptr : std::move(lastChain_);
        gpu::Commands commands(context_);
        std::vector<Wave> waves;
        size_t depth = 0;
        for (DecodeTask& task : tasks) {
            const FrameHeader& header = headerOf(task);
            task.frame.damage = header.damage;
            if (header.key) {
                // Versions 0 and 1 may change their parameters at any key frame.
                if (!configuration_ && chain && *chain->parameters != *header.parameters)
                    decodeWaves(commands, waves);
                chain = startChain(header);
                depth = 0;
            } else if (!chain || chain->nextIndex != task.index) {
                task.frame.damage.push_back(
                    {.cause = "it depends on an earlier frame that is damaged or missing"});
                fillBlack(commands, task.frame, stream_.color.range);
                continue;
            }
            chain->nextIndex = task.index + 1;
            waves.resize(std::max(waves.size(), depth + 1));
            waves[depth++].push_back({&task, chain});
        }
        decodeWaves(commands, waves);
        if (!intra) lastChain_ = std::move(chain);
    }

private:
    std::shared_ptr<Chain> startChain(const FrameHeader& key) const {
        const Parameters& parameters = *key.parameters;
        auto chain = std::make_shared<Chain>(Chain{.parameters = key.parameters});
        chain->slices.resize(parameters.cells());
        chain->contexts = contextsOf(parameters, key.slices);
        chain->states = context_.allocate(parameters.stateBytes(chain->contexts) * parameters.cells());
        for (const Slice& slice : key.slices) chain->restart(slice);
        return chain;
    }

    /// Version 4: reset_contexts frees a slice from the frames before it.
    void restartSlice(Chain& chain, const Slice& slice) const {
        Slice& origin = chain.restart(slice);
        const uint32_t contexts = contextsOf(*chain.parameters, std::span(&slice, 1));
        if (contexts <= origin.contexts) return;
        const gpu::Buffer states = context_.allocate(chain.parameters->stateBytes(contexts));
        chain.largerStates[slice.cell] = states;
        origin.states = states.address();
        origin.contexts = contexts;
    }

    void decodeWaves(gpu::Commands& commands, std::vector<Wave>& waves) const {
        if (!waves.empty()) {
            const Parameters& parameters = *waves[0][0].chain->parameters;
            const DeviceTables tables = tables_ ? *tables_ : DeviceTables(context_, parameters);
            for (const Wave& wave : waves) decodeWave(commands, wave, parameters, tables);
        }
        commands.run();
        waves.clear();
    }

    void decodeWave(gpu::Commands& blanking, const Wave& wave, const Parameters& parameters,
                    const DeviceTables& tables) const {
        std::vector<Slice> slices;
        std::vector<Picture> pictures;
        for (const auto& [task, chain] : wave) {
            const bool whole = addSlices(*task, *chain, pictures.size(), slices);
            if (!whole) fillBlack(blanking, task->frame, stream_.color.range);
            pictures.push_back(pictureOf(task->frame));
        }
        blanking.run();
        if (slices.empty()) return;

        const gpu::Buffer results = decodeSlices(context_, parameters, tables, std::move(slices), pictures);
        for (const Slice& slice : results.as<Slice>()) {
            const char* fault = faultOf(slice, parameters);
            if (fault == nullptr) continue;
            const Link& link = wave[slice.picture];
            link.task->frame.damage.push_back({slice.cell, fault});
            link.chain->slices[slice.cell].width = 0;
        }
        for (const Link& link : wave) std::ranges::stable_sort(link.task->frame.damage, {}, &Damage::slice);
    }

    /// Adds the slices of a frame that can be decoded. False if they leave part of it unwritten.
    bool addSlices(DecodeTask& task, Chain& chain, uint32_t picture, std::vector<Slice>& slices) const {
        const FrameHeader& header = headerOf(task);
        const Parameters& parameters = *chain.parameters;
        bool covered = true;
        for (Slice slice : header.slices) {
            if (!header.key && (slice.flags & startsAfresh) != 0) restartSlice(chain, slice);
            const Slice& origin = chain.slices[slice.cell];
            if (const char* fault = inheritanceFault(parameters, origin, slice)) {
                task.frame.damage.push_back({slice.cell, fault});
                continue;
            }
            slice.bytes += task.packet.address();
            slice.states = origin.states;
            slice.contexts = origin.contexts;
            slice.picture = picture;
            setCoding(slice, parameters, slice.flags | (header.key ? startsAfresh : 0));
            // 3.8.1.1.1: the range decoder has read one byte past the header.
            if (startsWithGolomb(parameters, slice.flags)) --slice.coder.position;
            slices.push_back(slice);
            covered = covered && reachesEdges(slice);
        }
        for (const Damage& damage : task.frame.damage) {
            if (damage.slice && !parameters.intra) chain.slices[*damage.slice].width = 0;
        }
        return covered && task.frame.damage.empty();
    }

    bool reachesEdges(const Slice& slice) const {
        const PixelFormat& format = stream_.format;
        return (slice.x + slice.width < stream_.width ||
                coversChroma(stream_.width, slice.x, format.chromaShiftX)) &&
               (slice.y + slice.height < stream_.height ||
                coversChroma(stream_.height, slice.y, format.chromaShiftY));
    }

    gpu::Context& context_;
    VideoInfo stream_;
    std::shared_ptr<const Parameters> configuration_;
    std::optional<DeviceTables> tables_;
    std::shared_ptr<Chain> lastChain_;  ///< Only for streams whose batches run in order.
};

}  // namespace

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream) {
    return std::make_unique<Ffv1Decoder>(context, stream);
}

}  // namespace vulcine::ffv1
