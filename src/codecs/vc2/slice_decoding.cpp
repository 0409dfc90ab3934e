#include "codecs/vc2/slice_decoding.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "codecs/vc2/decode.h"
#include "codecs/vc2/read_slices.comp.hpp"
#include "codecs/vc2/slice_finder.hpp"
#include "util/math.hpp"

namespace vulcine::vc2 {
namespace {

/// What one lane reads in a submission.
constexpr uint32_t coefficientsInStep = 1 << 19;
constexpr size_t mostDamageListed = 1 << 16;

bool isLost(uint32_t start) {
    return start >= misplacedSlice;
}

/// A lost High Quality slice borrows the DC of the one above, or else before. Low Delay predicts its own.
void chooseStandIns(std::span<uint32_t> starts, const Transform& transform) {
    for (uint32_t slice = 0; slice < starts.size(); ++slice) {
        if (!isLost(starts[slice])) continue;
        const uint32_t distance = slice >= transform.slicesAcross ? transform.slicesAcross : 1;
        starts[slice] = transform.lowDelay || slice == 0 ? noStandIn : starts[slice - distance] | standIn;
    }
}

/// The rows of a part, counted through its subbands: the most it can have, and those to read in one step.
std::pair<uint32_t, uint32_t> rowsToRead(const Geometry& geometry) {
    uint32_t rows = 0;
    for (const Subband& subband : std::span(geometry.components[0].coded, geometry.subbandCount))
        rows += divideUp(subband.height, geometry.slicesDown);
    const uint32_t widest = geometry.components[0].coded[geometry.subbandCount - 1].width;
    return {rows, coefficientsInStep / divideUp(widest, geometry.slicesAcross)};
}

const char* causeOf(uint32_t start, uint8_t fault) {
    return start == missingSlice     ? "it is missing"
           : start == misplacedSlice ? "a length in it or near it is wrong"
           : fault == lumaIsTooLong  ? "its luma is longer than the slice"
                                     : "a coefficient is too large";
}

void listDamage(const CodedSlices& coded, std::span<const uint8_t> faults, uint32_t first, uint32_t across) {
    for (uint32_t i = 0; i < faults.size(); ++i) {
        if (faults[i] == 0 && !isLost(coded.starts[i])) continue;
        if (coded.damage->size() >= mostDamageListed) {
            report(*coded.damage, "more slices are damaged than are listed");
            return;
        }
        const uint32_t slice = first + i;
        coded.damage->push_back({coded.slicesBefore + slice,
                                 fmt::format("{} (column {}, row {})", causeOf(coded.starts[i], faults[i]),
                                             slice % across, slice / across)});
    }
}

}  // namespace

void report(std::vector<Damage>& damage, const std::string& cause) {
    if (std::ranges::count(damage, cause, &Damage::cause) == 0) damage.push_back({.cause = cause});
}

void decodeSlices(gpu::Context& context, const Layout& layout, const std::vector<CodedSlices>& pictures,
                  Range slices) {
    const Transform& transform = layout.transform();
    const uint64_t count = slices.size();
    const auto [rows, rowsInStep] = rowsToRead(layout.geometry());
    const uint64_t progressBytes = rows > rowsInStep ? count * componentCount * sizeof(uint32_t) : 0;
    const gpu::Buffer progress =
        progressBytes != 0 ? context.allocate(pictures.size() * progressBytes) : gpu::Buffer();
    // Faults are rare, so the shader writes them straight to the host.
    const gpu::Buffer faults = context.allocate(pictures.size() * count, gpu::Memory::Pinned);
    std::ranges::fill(faults.bytes(), 0);

    std::vector<uint32_t> starts;
    starts.reserve(pictures.size() * count);
    for (const CodedSlices& coded : pictures) {
        starts.insert(starts.end(), coded.starts.begin(), coded.starts.end());
        chooseStandIns(std::span(starts).last(count), transform);
    }
    gpu::Commands commands(context);
    const Address startTable = commands.upload(starts).address();
    std::vector<PictureJob> jobs;
    std::vector<SliceSource> sources;
    for (const CodedSlices& coded : pictures) {
        const size_t number = jobs.size();
        jobs.push_back({coded.target, coded.coefficients.address()});
        sources.push_back({.packet = coded.packet.address(),
                           .starts = startTable + number * count * sizeof(uint32_t),
                           .faults = faults.address() + number * count,
                           .progress = progress ? progress.address() + number * progressBytes : 0,
                           .sizing = coded.sizing,
                           .packetSize = static_cast<uint32_t>(coded.packet.size())});
    }

    Stages stages(commands, layout, jobs, slices);
    stages.describe(sources);
    for (uint32_t row = 0; row < rows; row += rowsInStep) {
        if (row > 0) commands.run();
        stages.run({shaders::vc2_read_slices, {transform.lowDelay}},
                   stages.sliceGrid(transform.lowDelay ? 2 : 3), {row}, {row + rowsInStep});
    }
    if (transform.lowDelay) stages.predict(Layout::Use::Decoding);
    stages.synthesize();
    commands.run();
    for (size_t number = 0; number < pictures.size(); ++number) {
        listDamage(pictures[number], faults.as<uint8_t>().subspan(number * count, count), slices.first,
                   transform.slicesAcross);
    }
}

}  // namespace vulcine::vc2
