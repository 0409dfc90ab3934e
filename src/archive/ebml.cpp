#include "archive/ebml.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "util/big_endian.hpp"
#include "util/math.hpp"

namespace vulcine::archive::ebml {
namespace {

constexpr uint64_t cacheSize = 16 << 10;
constexpr uint64_t longestHead = 12;

unsigned bytesIn(uint64_t value) {
    return std::max(divideUp<unsigned>(std::bit_width(value), 8), 1U);
}

}  // namespace

Writer& Writer::raw(View bytes) {
    const size_t start = bytes_.size();
    bytes_.resize(start + bytes.size());
    std::ranges::copy(bytes, bytes_.begin() + start);
    return *this;
}

Writer& Writer::bigEndian(uint64_t value, unsigned size) {
    while (size-- > 0) bytes_.push_back(value >> 8 * size);
    return *this;
}

Writer& Writer::variable(uint64_t value) {
    // All ones would mean "unknown".
    const unsigned size = divideUp<unsigned>(std::bit_width(value + 1), 7);
    return bigEndian(value | uint64_t{1} << 7 * size, size);
}

Writer& Writer::wideHead(uint32_t id, uint64_t size) {
    return bigEndian(id, bytesIn(id)).bigEndian(size | uint64_t{1} << 56, 8);
}

Writer& Writer::wideNumber(uint32_t id, uint64_t value) {
    return master(id, Writer().bigEndian(value, 8));
}

Writer& Writer::binary(uint32_t id, View value) {
    return bigEndian(id, bytesIn(id)).variable(value.size()).raw(value);
}

Writer& Writer::number(uint32_t id, uint64_t value) {
    return master(id, Writer().bigEndian(value, bytesIn(value)));
}

Writer& Writer::real(uint32_t id, double value) {
    return wideNumber(id, std::bit_cast<uint64_t>(value));
}

Writer headerOf(std::string_view type, unsigned version, unsigned readVersion) {
    enum : uint32_t { DocType = 0x4282, DocTypeVersion = 0x4287, DocTypeReadVersion = 0x4285 };
    return Writer().master(
        header,
        Writer().text(DocType, type).number(DocTypeVersion, version).number(DocTypeReadVersion, readVersion));
}

Variable readVariable(View bytes) {
    const unsigned size = bytes.empty() ? 1 : std::countl_zero(bytes[0]) + 1;
    if (size > 8 || size > bytes.size()) throw DataError("a number is malformed");
    return {bigEndianOf(bytes.first(size)) ^ uint64_t{1} << 7 * size, size};
}

Element Reader::peek(uint64_t offset) {
    const View head = cached(offset, longestHead);
    const Variable id = readVariable(head);
    if (id.size > 4) throw DataError(fmt::format("no element starts at byte {}", offset));
    const Variable size = readVariable(head.subspan(id.size));
    return {static_cast<uint32_t>(bigEndianOf(head.first(id.size))),
            offset,
            {offset + id.size + size.size, size.value}};
}

Element Reader::element(uint64_t offset, uint64_t limit) {
    const Element found = peek(offset);
    if (found.end() > std::min(limit, size_)) {
        throw DataError(fmt::format("the element at byte {} is cut short", offset));
    }
    return found;
}

std::vector<Element> Reader::children(const Element& parent) {
    // No master that is read whole has nearly so many.
    constexpr size_t mostChildren = 1 << 20;
    std::vector<Element> found;
    for (uint64_t offset = parent.body.offset; offset < parent.end(); offset = found.back().end()) {
        if (found.size() == mostChildren) throw DataError("an element has too many children");
        found.push_back(element(offset, parent.end()));
    }
    return found;
}

Data Reader::bytes(Extent extent) {
    Data all;
    stream(extent, [&](View piece) { all.insert(all.end(), piece.begin(), piece.end()); });
    return all;
}

void Reader::stream(Extent extent, const Sink& sink) {
    if (extent.size > cacheSize || extent.end() > size_) return streamExtent(file_, extent, sink);
    sink(cached(extent.offset, extent.size).first(extent.size));
}

std::string Reader::text(const Element& element) {
    return std::string(textOf(bytes(element.body)));
}

uint64_t Reader::number(const Element& element) {
    if (element.body.size > 8)
        throw DataError(fmt::format("the number at byte {} is too long", element.start));
    return bigEndianOf(bytes(element.body));
}

std::optional<uint64_t> Reader::find(View pattern, uint64_t offset, uint64_t limit) {
    while (offset < limit && offset + pattern.size() <= size_) {
        const View window = cached(offset, pattern.size());
        if (const size_t found = textOf(window).find(textOf(pattern)); found != std::string_view::npos) {
            return offset + found < limit ? std::optional(offset + found) : std::nullopt;
        }
        offset += window.size() - pattern.size() + 1;
    }
    return std::nullopt;
}

View Reader::cached(uint64_t offset, uint64_t size) {
    if (offset >= size_) return {};
    if (offset < cacheOffset_ || std::min(offset + size, size_) > cacheOffset_ + cache_.size()) {
        cache_ = readAroundBadSectors({offset, std::min(cacheSize, size_ - offset)});
        cacheOffset_ = offset;
    }
    return View(cache_).subspan(offset - cacheOffset_);
}

Data Reader::readAroundBadSectors(Extent extent) const {
    constexpr uint64_t sectorSize = 512;
    try {
        return readExtent(file_, extent);
    } catch (const DataError&) {
        if (!onBadSector_) throw;
    }
    Data bytes(extent.size);
    for (uint64_t done = 0; done < extent.size;) {
        const uint64_t offset = extent.offset + done;
        const auto sector =
            std::span(bytes).subspan(done, std::min(sectorSize - offset % sectorSize, extent.size - done));
        try {
            readInto(file_, offset, sector);
        } catch (const DataError&) {
            onBadSector_();
        }
        done += sector.size();
    }
    return bytes;
}

}  // namespace vulcine::archive::ebml
