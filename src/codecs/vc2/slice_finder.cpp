#include "codecs/vc2/slice_finder.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace vulcine::vc2 {
namespace {

/// Beyond these, the search for a damaged length would take too long.
constexpr size_t mostBytesToRepair = 1 << 26;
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

    /// Supposes that one length is damaged, and finds the likely changes of one that would make the slices
    /// end with the bytes. The slices on which those all agree are taken to be sound. Returns whether there
    /// was any.
    bool repair(size_t start, std::vector<uint32_t>& starts) const {
        if (bytes_.size() - start > mostBytesToRepair || starts.size() > mostSlicesToRepair) return false;
        std::set<Place> places = likelyWays(start, starts.size());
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
    static constexpr size_t mostWays = 64;
    static constexpr uint32_t roughnessMargin = 8;

    /// The way from an offset to the end. Neighbouring slices have like indices, and bytes that are mistaken
    /// for slices do not, so the true way is the smoothest.
    struct Way {
        int32_t slices = INT32_MIN;  ///< Negative if it misses the end.
        uint32_t roughness = 0;
    };

    uint32_t roughnessBetween(size_t start, size_t next) const {
        if (next + sizing_.prefixBytes >= bytes_.size()) return 0;
        return std::abs(bytes_[start + sizing_.prefixBytes] - bytes_[next + sizing_.prefixBytes]);
    }

    /// For each likely change of a length, the place of the slice after it.
    std::set<Place> likelyWays(size_t start, uint32_t count) const {
        std::vector<Way> ways(bytes_.size() + 2 - start);
        const auto wayThrough = [&](size_t offset, size_t next) {
            const Way rest = ways[std::min(next, bytes_.size() + 1) - start];
            return Way{rest.slices + 1, rest.roughness + roughnessBetween(offset, next)};
        };
        ways[bytes_.size() - start].slices = 0;
        for (size_t offset = bytes_.size(); offset-- > start;)
            ways[offset - start] = wayThrough(offset, after(offset));

        std::multimap<uint32_t, Place> byRoughness;
        uint32_t roughness = 0;
        for (size_t slice = 0, offset = start; slice < count && offset < bytes_.size(); ++slice) {
            for (uint32_t change = 0; change < 256 * componentCount; ++change) {
                const size_t next = after(offset, change / 256, change % 256);
                const Way way = wayThrough(offset, next);
                if (way.slices != static_cast<int32_t>(count - slice)) continue;
                byRoughness.emplace(roughness + way.roughness, Place(slice + 1, next));
                if (byRoughness.size() > mostWays) byRoughness.erase(std::prev(byRoughness.end()));
            }
            roughness += roughnessBetween(offset, after(offset));
            offset = after(offset);
        }
        std::set<Place> places;
        for (const auto& [total, place] : byRoughness) {
            if (total <= byRoughness.begin()->first + roughnessMargin) places.insert(place);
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
