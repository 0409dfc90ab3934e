#include "codecs/vc2/slice_finder.hpp"

#include <algorithm>
#include <set>

namespace vulcine::vc2 {
namespace {

/// Beyond these, the search for a damaged length would take too long.
constexpr size_t mostBytesToRepair = 1 << 27;
constexpr size_t mostSlicesToRepair = 1 << 18;

/// 13.5.4: each High Quality slice has three lengths, which lead to the next.
class SliceChain {
public:
    SliceChain(std::span<const uint8_t> bytes, const SliceSizing& sizing) : bytes_(bytes), sizing_(sizing) {}

    /// It may lie past the end. The length of component `altered` is taken to be `length`.
    size_t after(size_t start, uint32_t altered = componentCount, uint8_t length = 0) const {
        size_t offset = start + sizing_.prefixBytes + 1;
        for (uint32_t component = 0; component < componentCount; ++component) {
            if (offset >= bytes_.size()) return bytes_.size() + 1;
            __builtin_prefetch(&bytes_[std::min(offset + lookAhead, bytes_.size() - 1)]);
            offset += 1 + size_t{component == altered ? length : bytes_[offset]} * sizing_.scaler;
        }
        return offset;
    }

    /// Fills in `starts` from slice `first`, and returns where the last ends.
    size_t follow(size_t start, std::vector<uint32_t>& starts, uint32_t first) const {
        for (uint32_t slice = first; slice < starts.size(); ++slice) {
            const size_t next = after(start);
            starts[slice] = next <= bytes_.size() ? start : missingSlice;
            start = next;
        }
        return start;
    }

    /// Supposes that one length is damaged, and finds every change of one that would make the slices end with
    /// the bytes. The slices on which those all agree are sound. Returns whether there was any.
    bool repair(size_t start, std::vector<uint32_t>& starts) const {
        if (bytes_.size() > mostBytesToRepair || starts.size() > mostSlicesToRepair) return false;
        std::set<Place> places = waysToEnd(start, starts.size());
        if (places.empty()) return false;
        const uint32_t firstDoubtful = places.begin()->first - 1;
        while (places.size() > 1) {
            const auto [slice, offset] = places.extract(places.begin()).value();
            places.emplace(slice + 1, after(offset));
        }
        const auto [firstSound, offset] = *places.begin();
        std::fill(starts.begin() + firstDoubtful, starts.begin() + firstSound, misplacedSlice);
        follow(offset, starts, firstSound);
        return true;
    }

private:
    using Place = std::pair<uint32_t, size_t>;  ///< A slice and its start.
    static constexpr size_t lookAhead = 4096;

    /// For each change of a length that leads to the end, the place of the slice after it.
    std::set<Place> waysToEnd(size_t start, uint32_t count) const {
        constexpr int32_t never = INT32_MIN;
        std::vector<int32_t> slicesToEnd(bytes_.size() + 2, never);
        const auto from = [&](size_t offset) { return slicesToEnd[std::min(offset, bytes_.size() + 1)]; };
        slicesToEnd[bytes_.size()] = 0;
        for (size_t offset = bytes_.size(); offset-- > start;) slicesToEnd[offset] = from(after(offset)) + 1;

        std::set<Place> places;
        for (uint32_t slice = 0; slice < count && start < bytes_.size(); ++slice, start = after(start)) {
            for (uint32_t change = 0; change < 256 * componentCount; ++change) {
                const size_t next = after(start, change / 256, change % 256);
                if (from(next) == static_cast<int32_t>(count - slice - 1)) places.emplace(slice + 1, next);
            }
        }
        return places;
    }

    std::span<const uint8_t> bytes_;
    SliceSizing sizing_;
};

}  // namespace

FoundSlices findSlices(std::span<const uint8_t> bytes, size_t start, bool exact,
                       const TransformParameters& parameters, uint32_t first, uint32_t count) {
    const SliceSizing& sizing = parameters.sizing;
    FoundSlices found{std::vector<uint32_t>(count), start};
    if (parameters.transform.lowDelay) {
        const uint64_t before = bytesBefore(sizing, first);
        for (uint32_t slice = 0; slice < count; ++slice) {
            const size_t next = start + bytesBefore(sizing, first + slice + 1) - before;
            found.starts[slice] = next <= bytes.size() ? found.end : missingSlice;
            found.end = next;
        }
        found.doubtful = exact && found.end != bytes.size();
    } else {
        const SliceChain chain(bytes, sizing);
        found.end = chain.follow(start, found.starts, 0);
        found.doubtful = exact && found.end != bytes.size() && !chain.repair(start, found.starts);
    }
    return found;
}

}  // namespace vulcine::vc2
