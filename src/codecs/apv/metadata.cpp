#include "codecs/apv/metadata.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include <fmt/format.h>

namespace vulcine::apv {
namespace {

constexpr uint32_t t35Payload = 4;
constexpr uint32_t masteringDisplayPayload = 5;
constexpr uint32_t contentLightPayload = 6;
constexpr uint32_t userPayload = 170;

constexpr std::array<uint8_t, 16> frameHashUuid{0xf8, 0x72, 0x1b, 0x3e, 0xcd, 0xee, 0x47, 0x21,
                                                0x98, 0x0d, 0x9b, 0x9e, 0x39, 0x20, 0x28, 0x49};

/// A field that holds a number with a fraction.
struct FixedPoint {
    uint32_t bits;
    int fractionBits;

    double read(FieldReader& fields) const { return std::ldexp(fields.read(bits), -fractionBits); }

    void write(FieldWriter& fields, double value) const {
        const double largest = std::ldexp(1, static_cast<int>(bits)) - 1;
        fields.write(bits, std::llround(std::clamp(std::ldexp(value, fractionBits), 0.0, largest)));
    }
};

constexpr FixedPoint chromaticity{16, 16};
constexpr FixedPoint maxLuminance{32, 8};
constexpr FixedPoint minLuminance{32, 14};
constexpr FixedPoint lightLevel{16, 0};

/// Types and sizes go on for as long as their bytes are 255.
size_t readExtended(FieldReader& fields) {
    for (size_t value = 0;; value += 255) {
        if (const uint32_t byte = fields.read(8); byte != 255) return value + byte;
    }
}

void writePayload(FieldWriter& fields, uint32_t type, ByteSpan payload) {
    fields.write(8, type);
    for (size_t i = 0; i < payload.size() / 255; ++i) fields.write(8, 255);
    fields.write(8, payload.size() % 255);
    fields.append(payload);
}

MasteringDisplay readMasteringDisplay(FieldReader fields) {
    MasteringDisplay display;
    for (auto& point : display.chromaticities) {
        for (double& coordinate : point) coordinate = chromaticity.read(fields);
    }
    display.maxLuminance = maxLuminance.read(fields);
    display.minLuminance = minLuminance.read(fields);
    return display;
}

std::vector<uint8_t> bytesOf(const MasteringDisplay& display) {
    FieldWriter fields;
    for (const auto& point : display.chromaticities) {
        for (const double coordinate : point) chromaticity.write(fields, coordinate);
    }
    maxLuminance.write(fields, display.maxLuminance);
    minLuminance.write(fields, display.minLuminance);
    return fields.bytes();
}

std::vector<uint8_t> bytesOf(const ContentLight& light) {
    FieldWriter fields;
    lightLevel.write(fields, light.brightestPixel);
    lightLevel.write(fields, light.brightestFrame);
    return fields.bytes();
}

std::vector<uint8_t> bytesOfHex(const std::string& text) {
    std::vector<uint8_t> bytes(text.size() / 2);
    bool valid = text.size() % 2 == 0;
    for (const char* pair = text.data(); uint8_t & byte : bytes) {
        valid = valid && std::from_chars(pair, pair + 2, byte, 16).ptr == pair + 2;
        pair += 2;
    }
    if (!valid) throw UsageError(fmt::format("the tag {} is not hexadecimal", t35Tag));
    return bytes;
}

void readPayload(size_t type, ByteSpan payload, Metadata& metadata) {
    FieldReader fields(payload);
    if (type == masteringDisplayPayload) {
        metadata.masteringDisplay = readMasteringDisplay(fields);
    } else if (type == contentLightPayload) {
        const uint32_t levels = fields.read(32);
        metadata.contentLight = {levels >> 16, levels & 0xFFFF};
    } else if (type == t35Payload) {
        metadata.t35 += fmt::format("{}{:02x}", metadata.t35.empty() ? "" : " ", fmt::join(payload, ""));
    } else if (type == userPayload && payload.size() > frameHashUuid.size() &&
               std::ranges::equal(payload.first(frameHashUuid.size()), frameHashUuid)) {
        metadata.frameHash.assign(payload.begin() + frameHashUuid.size(), payload.end());
    }
}

ByteSpan firstOf(ByteSpan bytes, size_t size) {
    if (size > bytes.size()) throw DataError("the metadata is cut short");
    return bytes.first(size);
}

}  // namespace

void readMetadata(ByteSpan unit, Metadata& metadata) {
    try {
        FieldReader start(unit);
        const uint32_t total = start.read(32);
        for (ByteSpan rest = firstOf(start.rest(), total); !rest.empty();) {
            FieldReader fields(rest);
            const size_t type = readExtended(fields);
            const size_t size = readExtended(fields);
            readPayload(type, firstOf(fields.rest(), size), metadata);
            rest = fields.rest().subspan(size);
        }
    } catch (const DataError&) {
        metadata.damaged = true;  // The picture may well be sound.
    }
}

std::vector<uint8_t> writeMetadata(const Metadata& metadata) {
    FieldWriter payloads;
    if (metadata.masteringDisplay)
        writePayload(payloads, masteringDisplayPayload, bytesOf(*metadata.masteringDisplay));
    if (metadata.contentLight) writePayload(payloads, contentLightPayload, bytesOf(*metadata.contentLight));
    std::istringstream messages(metadata.t35);
    for (std::string message; messages >> message;) writePayload(payloads, t35Payload, bytesOfHex(message));
    if (payloads.bytes().empty()) return {};
    FieldWriter unit;
    unit.write(32, payloads.bytes().size());
    unit.append(payloads.bytes());
    return unit.bytes();
}

}  // namespace vulcine::apv
