#include "codecs/ffv1/parameters.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "codecs/ffv1/ffv1.h"
#include "kernels/crc.hpp"
#include "vulcine/error.hpp"

namespace vulcine::ffv1 {
namespace {

constexpr uint32_t mostSets = 8;               // 4.2.13
constexpr uint32_t mostContextsInSet = 32768;  // 4.1.2
constexpr uint64_t mostSlices = 65536;

void require(bool holds, const char* field) {
    if (!holds) throw DataError(fmt::format("the FFV1 parameters have an invalid {}", field));
}

/// The slot in ffv1.h of a state, by its number in 3.8.1.2.
uint32_t slotOf(uint32_t state) {
    if (state == 0) return zeroSlot;
    return state < 11   ? exponentSlot(state - 1)
           : state < 22 ? signSlot(state - 11)
                        : mantissaSlot(state - 22);
}

QuantizationSet readSet(RangeDecoder& decoder) {
    QuantizationSet set;
    for (auto& thresholds : set.thresholds) {
        States states;
        uint32_t end = 0;
        while ((end += decoder.readUnsigned(states) + 1) < 128) thresholds.push_back(end);
        require(end == 128, "quantization table");
    }
    require(set.contextCount() <= mostContextsInSet, "context_count");
    return set;
}

void writeSet(RangeEncoder& encoder, const QuantizationSet& set) {
    for (const auto& thresholds : set.thresholds) {
        States states;
        uint32_t start = 0;
        for (const uint32_t end : thresholds)
            encoder.writeUnsigned(states, end - std::exchange(start, end) - 1);
        encoder.writeUnsigned(states, 127 - start);
    }
}

/// 4.2.14, 4.2.15
void readInitialStates(RangeDecoder& decoder, States& states, std::vector<QuantizationSet>& sets) {
    std::array<States, 32> deltaStates;
    for (QuantizationSet& set : sets) {
        if (!decoder.readBit(states[0])) continue;
        States context;
        while (set.initialStates.size() < set.contextCount()) {
            for (uint32_t k = 0; k < context.size(); ++k) {
                context[slotOf(k)] += static_cast<uint8_t>(decoder.readSigned(deltaStates[k]));
            }
            set.initialStates.push_back(context);
        }
    }
}

/// 4.2.5 to 4.2.10
PixelFormat readFormat(RangeDecoder& decoder, States& states, uint32_t version) {
    const uint32_t colorspace = decoder.readUnsigned(states);
    const uint32_t depth = version >= 1 ? decoder.readUnsigned(states) : 0;
    const bool chroma = decoder.readBit(states[0]);
    const uint32_t shiftX = decoder.readUnsigned(states);
    const uint32_t shiftY = decoder.readUnsigned(states);
    const bool alpha = decoder.readBit(states[0]);

    const bool bayer = colorspace == 2 && version >= 4;
    require(colorspace == 0 || ((colorspace == 1 || bayer) && chroma && shiftX == 0 && shiftY == 0),
            "colorspace_type");
    if (depth != 0 && (depth < 8 || depth > 16) && (depth != 32 || version < 4)) {
        throw DataError(fmt::format("FFV1 with {} bits a sample is not supported", depth));
    }
    if (bayer && (decoder.readUnsigned(states) != 0 || depth != 16 || alpha)) {
        throw DataError("FFV1 mosaics other than 16-bit RGGB are not supported");
    }
    PixelFormat format{.depth = depth == 0 ? 8 : depth, .alpha = alpha};
    if (chroma) {
        format.model = bayer ? ColorModel::Bayer : colorspace == 1 ? ColorModel::Rgb : ColorModel::YCbCr;
        format.chromaShiftX = shiftX;
        format.chromaShiftY = shiftY;
        // These are the subsamplings that have a name, from 4:4:4 to 4:1:0.
        if (shiftX > 2 || shiftY > 2 || (shiftY != 0 && shiftY != std::max(shiftX, 1U))) {
            throw DataError("FFV1 with this chroma subsampling is not supported");
        }
    }
    return format;
}

/// 4.2.16, 4.2.17, and flt of version 4. Streams from before each field end without it.
void readLastFields(RangeDecoder& decoder, States& states, Parameters& parameters) {
    const uint32_t errorCheck = decoder.readUnsigned(states);
    require(errorCheck <= (parameters.version >= 4 ? 2 : 1), "ec");
    parameters.sliceCrcs = errorCheck != 0;
    parameters.crcPrefix = errorCheck == 2 ? crcrefWord : 0;
    parameters.intra = parameters.atLeast(3, 3) && decoder.readUnsigned(states) == 1;

    PixelFormat& format = parameters.format;
    const bool floats = parameters.atLeast(4, 4) && decoder.readUnsigned(states) != 0;
    format.half = floats && format.depth == 16;
    require(floats == format.isFloat(), "flt");
    if (floats && (format.model == ColorModel::YCbCr || parameters.isBayer())) {
        throw DataError("FFV1 floats are supported only as grey or RGB");
    }
}

}  // namespace

uint64_t QuantizationSet::contextCount() const {
    uint64_t combinations = 1;
    for (const auto& levels : thresholds) combinations *= 2 * levels.size() + 1;
    return (combinations + 1) / 2;
}

std::array<int16_t, 256> QuantizationSet::table(uint32_t input) const {
    int scale = 1;
    for (uint32_t before = 0; before < input; ++before)
        scale *= 2 * static_cast<int>(thresholds[before].size()) + 1;
    std::array<int16_t, 256> values{};
    for (int k = 1; k <= 128; ++k) {
        const auto level = std::ranges::upper_bound(thresholds[input], k) - thresholds[input].begin();
        values[k] = static_cast<int16_t>(scale * level);
        values[256 - k] = static_cast<int16_t>(-scale * level);
    }
    return values;
}

uint32_t Parameters::mostContexts() const {
    return std::ranges::max_element(sets, {}, &QuantizationSet::contextCount)->contextCount();
}

uint32_t Parameters::stepFlags() const {
    const bool golomb = coder == Coder::Golomb;
    if (isTransformed()) {
        const bool swapped = format.depth > 8 && format.depth < 16 && !format.alpha;
        return transformed | (golomb ? golombSamples : 0) | (swapped ? swappedGreenBlue : 0) |
               (atLeast(4, 8) ? 0 : spareBit);
    }
    return (golomb ? golombSamples : 0) |
           (format.depth == 16 && (!golomb || version >= 4) ? signedSamples : 0);
}

bool crcHolds(std::span<const uint8_t> bytes, uint32_t prefix) {
    return crc32(bytes, prefix) == crc32({}, prefix);
}

uint64_t Parameters::stateBytes(uint32_t contexts) const {
    return uint64_t{contextPlanes()} * contexts *
           (coder == Coder::Golomb ? golombContextBytes : rangeContextBytes);
}

Parameters readParameters(RangeDecoder& decoder) {
    States states;
    Parameters parameters{.version = decoder.readUnsigned(states)};
    if (parameters.version == 2 || parameters.version > 4) {
        throw DataError(fmt::format("FFV1 version {} is not supported", parameters.version));
    }
    const bool sliced = parameters.version >= 3;
    parameters.microVersion = sliced ? decoder.readUnsigned(states) : 0;

    if (parameters.atLeast(4, latestDraft + 1)) {
        throw DataError(fmt::format("FFV1 version 4.{} is a later draft than 4.{}, and is not supported",
                                    parameters.microVersion, latestDraft));
    }

    const uint32_t coder = decoder.readUnsigned(states);
    require(coder <= 2, "coder_type");
    parameters.coder = static_cast<Coder>(coder);
    for (uint32_t state = 1; parameters.coder == Coder::RangeCustom && state < 256; ++state) {
        parameters.transitions.afterOne[state] += static_cast<uint8_t>(decoder.readSigned(states));
    }
    parameters.format = readFormat(decoder, states, parameters.version);

    uint32_t setCount = 1;
    if (sliced) {
        parameters.columns = decoder.readUnsigned(states) + 1;
        parameters.rows = decoder.readUnsigned(states) + 1;
        if (uint64_t{parameters.columns} * parameters.rows > mostSlices) {
            throw DataError(fmt::format("FFV1 with more than {} slices is not supported", mostSlices));
        }
        setCount = decoder.readUnsigned(states);
        require(setCount >= 1 && setCount <= mostSets, "quant_table_set_count");
    }
    while (parameters.sets.size() < setCount) parameters.sets.push_back(readSet(decoder));
    if (sliced) {
        readInitialStates(decoder, states, parameters.sets);
        readLastFields(decoder, states, parameters);
    }
    return parameters;
}

Parameters readConfiguration(std::span<const uint8_t> record) {
    if (record.size() <= 4) throw DataError("the FFV1 configuration record is cut short");
    RangeDecoder decoder(record.first(record.size() - 4));
    States states;
    const uint32_t version = RangeDecoder(decoder).readUnsigned(states);
    // Version 2 has no CRC, and is refused by name.
    if (version != 2 && !crcHolds(record, 0) && !crcHolds(record, crcrefWord)) {
        throw DataError("the FFV1 configuration record is damaged: CRC mismatch");
    }
    require(version >= 2, "version");
    return readParameters(decoder);
}

std::vector<uint8_t> writeConfiguration(const Parameters& parameters) {
    const PixelFormat& format = parameters.format;
    RangeEncoder encoder;
    States states;
    const auto write = [&](std::initializer_list<uint32_t> values) {
        for (const uint32_t value : values) encoder.writeUnsigned(states, value);
    };
    write({parameters.version, parameters.microVersion, static_cast<uint32_t>(parameters.coder)});
    for (uint32_t state = 1; parameters.coder == Coder::RangeCustom && state < 256; ++state) {
        encoder.writeSigned(states,
                            parameters.transitions.afterOne[state] - defaultTransitions.afterOne[state]);
    }
    write({parameters.isBayer() ? 2U : parameters.isTransformed() ? 1U : 0U, format.depth});
    encoder.writeBit(states[0], format.model != ColorModel::Gray);
    write({format.chromaShiftX, format.chromaShiftY});
    encoder.writeBit(states[0], format.alpha);
    if (parameters.isBayer()) write({0});
    write({parameters.columns - 1, parameters.rows - 1, static_cast<uint32_t>(parameters.sets.size())});
    for (const QuantizationSet& set : parameters.sets) writeSet(encoder, set);
    for (size_t set = 0; set < parameters.sets.size(); ++set) encoder.writeBit(states[0], false);
    write({parameters.crcPrefix != 0 ? 2U : parameters.sliceCrcs ? 1U : 0U, parameters.intra ? 1U : 0U});
    if (parameters.version >= 4) write({format.isFloat() ? 1U : 0U});

    std::vector<uint8_t> record = encoder.bytes();
    const uint32_t parity = crc32(record, parameters.crcPrefix) ^ parameters.crcPrefix;
    for (const int shift : {24, 16, 8, 0}) record.push_back(parity >> shift & 255);
    return record;
}

}  // namespace vulcine::ffv1
