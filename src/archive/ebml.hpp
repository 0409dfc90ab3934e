#pragma once

// EBML (RFC 8794), in which both Matroska and the reversibility data are written.
// An ID is given as it stands in the file, with its length marker.

#include <optional>

#include "archive/bytes.hpp"

namespace vulcine::archive::ebml {

constexpr uint32_t header = 0x1a45dfa3;
constexpr uint32_t filler = 0xec;  ///< The Void element, which every reader skips.
constexpr uint32_t crc32 = 0xbf;

/// Builds a run of elements.
class Writer {
public:
    const Data& bytes() const { return bytes_; }
    uint64_t size() const { return bytes_.size(); }

    Writer& raw(View bytes);
    Writer& bigEndian(uint64_t value, unsigned size);
    /// A variable-size integer, as short as it can be.
    Writer& variable(uint64_t value);

    /// An ID and an eight-byte size, whose length does not depend on the size.
    Writer& wideHead(uint32_t id, uint64_t size);
    Writer& wideNumber(uint32_t id, uint64_t value);

    Writer& binary(uint32_t id, View value);
    Writer& text(uint32_t id, std::string_view value) { return binary(id, viewOf(value)); }
    Writer& number(uint32_t id, uint64_t value);
    Writer& real(uint32_t id, double value);
    Writer& master(uint32_t id, const Writer& children) { return binary(id, children.bytes()); }

private:
    Data bytes_;
};

/// The EBML header of a document.
Writer headerOf(std::string_view type, unsigned version, unsigned readVersion);

struct Element {
    uint32_t id = 0;
    uint64_t start = 0;
    Extent body;

    uint64_t end() const { return body.end(); }
    Extent head() const { return {start, body.offset - start}; }
    Extent whole() const { return {start, end() - start}; }
};

struct Variable {
    uint64_t value = 0;
    unsigned size = 0;
};

/// The variable-size integer at the start of `bytes`. Throws DataError.
Variable readVariable(View bytes);

/// Reads the elements of a file through a small cache, from one thread.
/// Throws DataError for whatever is malformed or does not fit where it stands.
class Reader {
public:
    /// With `onBadSector`, what the cache cannot read is announced there and taken as zeros, so that it does
    /// not take its neighbours with it.
    explicit Reader(const media::File& file, std::function<void()> onBadSector = {})
        : file_(file), size_(file.size().value_or(0)), onBadSector_(std::move(onBadSector)) {}

    const media::File& file() const { return file_; }
    uint64_t size() const { return size_; }

    /// The element at `offset`, whose body may end anywhere, even beyond the file.
    Element peek(uint64_t offset);
    /// The element at `offset`, which ends at or before `limit`.
    Element element(uint64_t offset, uint64_t limit);
    std::vector<Element> children(const Element& parent);

    Data bytes(Extent extent);
    void stream(Extent extent, const Sink& sink);
    std::string text(const Element& element);
    uint64_t number(const Element& element);

    /// The first offset from `offset` on, and before `limit`, at which `pattern` stands.
    std::optional<uint64_t> find(View pattern, uint64_t offset, uint64_t limit);

private:
    /// At least `size` bytes, unless the file ends first. Valid until the next call.
    View cached(uint64_t offset, uint64_t size);
    Data readAroundBadSectors(Extent extent) const;

    const media::File& file_;
    uint64_t size_;
    std::function<void()> onBadSector_;
    uint64_t cacheOffset_ = 0;
    Data cache_;
};

}  // namespace vulcine::archive::ebml
