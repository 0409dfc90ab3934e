#include "codecs/vc2/layout.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "util/math.hpp"

namespace vulcine::vc2 {
namespace {

constexpr std::array<uint32_t, noWavelet + 1> reaches{2, 1, 3, 0, 0, 7, 2, 0};

/// 13.3.2
constexpr Quantizer quantizerOf(uint32_t index) {
    constexpr std::array<std::array<uint64_t, 3>, 4> ratios{
        {{4, 0, 1}, {503829, 52958, 105917}, {665857, 58854, 117708}, {440253, 32722, 65444}}};
    const auto& [times, plus, over] = ratios[index % 4];
    const uint32_t factor = ((times << index / 4) + plus) / over;
    return {factor, index < 2 ? index + 1 : (factor + 1) / 2,
            static_cast<uint32_t>(divideUp(1ULL << 32, factor))};
}

constexpr auto quantizers = [] {
    std::array<Quantizer, quantizerCount> table{};
    for (uint32_t index = 0; index < quantizerCount; ++index) table[index] = quantizerOf(index);
    return table;
}();

std::vector<Level> levelsOf(const Transform& transform) {
    if (transform.levels() == 0) return {{noWavelet, noWavelet, 0}};
    std::vector<Level> levels;
    for (uint32_t firstHigh = 1; firstHigh < transform.subbandCount();) {
        const bool both = levels.size() >= transform.horizontalDepth;
        levels.push_back(
            {transform.horizontalWavelet, both ? transform.verticalWavelet : noWavelet, firstHigh});
        firstHigh += both ? 3 : 1;
    }
    return levels;
}

uint32_t lessOrZero(uint32_t value, uint32_t less) {
    return value - std::min(value, less);
}

}  // namespace

void checkPrecision(const SequenceHeader& sequence, const Transform& transform) {
    // A level adds a bit to a coefficient, and one of Fidelity both ways two. The filters' sums need the
    // rest.
    constexpr uint32_t mostBits = 28;
    const uint32_t depth = std::max(sequence.lumaDepth, sequence.chromaDepth);
    const bool usesFidelity =
        transform.verticalWavelet == fidelity || transform.horizontalWavelet == fidelity;
    if (depth + transform.levels() + (usesFidelity ? transform.depth : 0) > mostBits) {
        throw UnsupportedData(
            fmt::format("a transform of {} levels at {} bits is too deep for 32-bit coefficients",
                        transform.levels(), depth));
    }
}

uint32_t Level::horizontalReach() const {
    return reaches[horizontalWavelet];
}

uint32_t Level::verticalReach() const {
    return reaches[verticalWavelet];
}

Layout::Layout(const SequenceHeader& sequence, Transform transform, Use use)
    : transform_(std::move(transform)), format_(sequence.format()), levels_(levelsOf(transform_)) {
    for (uint32_t number = 0; number < componentCount; ++number) {
        Component& component = geometry_.components[number];
        component.width = format_.planeWidth(number, sequence.width);
        component.height = format_.planeHeight(number, sequence.height / sequence.picturesInFrame());
        component.depth = number == 0 ? sequence.lumaDepth : sequence.chromaDepth;
        component.upShift = format_.depth - component.depth;
        placeSubbands(number, use);
    }
    std::ranges::copy(quantizers, geometry_.quantizers);
    geometry_.subbandCount = transform_.subbandCount();
    geometry_.slicesAcross = transform_.slicesAcross;
    geometry_.slicesDown = transform_.slicesDown;

    const uint64_t pixels = uint64_t{sequence.width} * sequence.height;
    if (words_ > std::min<uint64_t>(16 * pixels + (1 << 24), UINT32_MAX))
        throw DataError("the transform is too deep for the picture");
    if (transform_.sliceCount() > pixels + (1 << 16))
        throw DataError("there are too many slices for the picture");
    checkPrecision(sequence, transform_);
}

Subband Layout::allocate(uint32_t width, uint32_t height, uint32_t step) {
    const Subband subband{static_cast<uint32_t>(words_), roundUp(width * step, 8), step, width, height};
    words_ += uint64_t{subband.stride} * height;
    return subband;
}

void Layout::placeSubbands(uint32_t number, Use use) {
    Component& component = geometry_.components[number];
    const bool paired = transform_.lowDelay && number > 0;
    uint32_t width = divideUp(component.width, 1U << transform_.levels());
    uint32_t height = divideUp(component.height, 1U << transform_.depth);
    uint32_t count = 0;
    const auto addCoded = [&] {
        Subband& subband = component.coded[count];
        if (paired && number == 2) {
            subband = geometry_.components[1].coded[count];
            ++subband.offset;
        } else {
            subband = allocate(width, height, paired ? 2 : 1);
        }
        subband.matrixEntry = transform_.matrix[count++];
    };

    addCoded();
    const bool predicting = transform_.lowDelay && use == Use::Encoding;
    component.lows[0] = predicting ? allocate(width, height) : component.coded[0];
    component.restoredDc = predicting ? allocate(width, height) : component.coded[0];
    for (uint32_t level = 0; level < levels_.size(); ++level) {
        const uint32_t across = levels_[level].horizontalWavelet != noWavelet ? 2 : 1;
        const uint32_t down = levels_[level].verticalWavelet != noWavelet ? 2 : 1;
        for (uint32_t high = 1; high < across * down; ++high) addCoded();
        width *= across;
        height *= down;
        component.lows[level + 1] =
            level + 1 < levels_.size() ? allocate(width, height) : Subband{.width = width, .height = height};
    }
}

Rows Layout::rowsInSlices(uint32_t level, uint32_t sliceRows) const {
    const auto rowsOf = [&](const Component& component) {
        return component.lows[level].height * sliceRows / transform_.slicesDown;
    };
    return {rowsOf(geometry_.components[0]), rowsOf(geometry_.components[1])};
}

std::vector<Rows> Layout::synthesizable(uint32_t sliceRows) const {
    std::vector<Rows> made;
    Rows rows = rowsInSlices(0, sliceRows);
    for (uint32_t level = 0; level < levels_.size(); ++level) {
        const uint32_t reach = sliceRows < transform_.slicesDown ? levels_[level].verticalReach() : 0;
        const Rows coded = rowsInSlices(level, sliceRows);
        for (const uint32_t kind : {0, 1})
            rows[kind] =
                2 * lessOrZero(std::min(rows[kind], coded[kind]), reach) / levels_[level].rowsInPair();
        made.push_back(rows);
    }
    const uint32_t chromaRows = std::min(std::min(rows[0], height()) >> format_.chromaShiftY, rows[1]);
    made.back() = {chromaRows << format_.chromaShiftY, chromaRows};
    return made;
}

std::vector<Rows> Layout::analyzable(uint32_t pictureRows) const {
    std::vector<Rows> made(levels_.size());
    Rows rows{pictureRows, pictureRows >> format_.chromaShiftY};
    for (uint32_t level = levels_.size(); level-- > 0;) {
        for (uint32_t& count : rows)
            count = lessOrZero(count * levels_[level].rowsInPair() / 2, levels_[level].verticalReach());
        made[level] = pictureRows < height() ? rows : rowsInSlices(level, transform_.slicesDown);
    }
    return made;
}

uint32_t Layout::codableSliceRows(uint32_t pictureRows) const {
    const std::vector<Rows> made = analyzable(pictureRows);
    // The last row of slices waits for the last row of the picture, which ends its data units.
    uint32_t sliceRows = transform_.slicesDown - (pictureRows < height() ? 1 : 0);
    for (uint32_t level = 0; level < levels_.size(); ++level) {
        for (const uint32_t kind : {0, 1}) {
            while (rowsInSlices(level, sliceRows)[kind] > made[level][kind]) --sliceRows;
        }
    }
    return sliceRows;
}

}  // namespace vulcine::vc2
