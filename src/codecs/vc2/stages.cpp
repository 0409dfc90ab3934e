#include "codecs/vc2/stages.hpp"

#include <algorithm>

#include "codecs/vc2/analyze.comp.hpp"
#include "codecs/vc2/predict.comp.hpp"
#include "codecs/vc2/synthesize.comp.hpp"
#include "util/math.hpp"

namespace vulcine::vc2 {
namespace {

uint32_t marginOf(const Level& level) {
    return roundUp(level.horizontalReach(), 4);
}

uint32_t mostRowsBetween(Rows first, Rows end) {
    return std::max(end[0] - first[0], end[1] - first[1]);
}

}  // namespace

Stages::Stages(gpu::Commands& commands, const Layout& layout, std::vector<PictureJob> jobs, Range slices)
    : commands_(commands),
      layout_(layout),
      jobs_(std::move(jobs)),
      arguments_{.geometry = commands.upload(std::vector{layout.geometry()}).address(),
                 .firstSlice = slices.first,
                 .sliceCount = slices.size()} {}

void Stages::run(const gpu::Kernel& kernel, gpu::Grid grid, Rows first, Rows end) {
    std::ranges::copy(first, arguments_.firstRows);
    std::ranges::copy(end, arguments_.endRows);
    grid.z *= jobs_.size();
    commands_.dispatch(kernel, arguments_, grid);
    commands_.barrier();
}

gpu::Grid Stages::sliceGrid(uint32_t parts) const {
    gpu::Grid grid = gpu::Grid::linear(divideUp(arguments_.sliceCount, sliceLanes));
    grid.z = parts;
    return grid;
}

Range Stages::sliceRows() const {
    const uint32_t across = layout_.transform().slicesAcross;
    return {arguments_.firstSlice / across, (arguments_.firstSlice + arguments_.sliceCount) / across};
}

void Stages::predict(Layout::Use use) {
    const Rows last = layout_.rowsInSlices(0, sliceRows().end);
    for (Rows first = layout_.rowsInSlices(0, sliceRows().first); first != last;) {
        const Rows end{std::min(first[0] + predictionLanes, last[0]),
                       std::min(first[1] + predictionLanes, last[1])};
        run({shaders::vc2_predict, {use == Layout::Use::Encoding}}, {1, 1, componentCount}, first, end);
        first = end;
        // A large DC band is long serial work.
        if (first != last) commands_.run();
    }
}

void Stages::runLevel(const gpu::Shader& shader, uint32_t level, uint32_t pairsAcross, uint32_t pairsDown,
                      Rows first, Rows end) {
    if (first == end) return;
    const Level& filters = layout_.levels()[level];
    const uint32_t sampleBytes = level + 1 == layout_.levels().size() ? layout_.format().bytesPerSample() : 0;
    const uint32_t width = layout_.geometry().components[0].lows[level + 1].width;
    arguments_.level = level;
    arguments_.firstHigh = filters.firstHigh;
    run({shader,
         {filters.horizontalWavelet, filters.verticalWavelet, marginOf(filters), filters.verticalReach(),
          sampleBytes}},
        {divideUp(width, 2 * pairsAcross), divideUp(pairsDown, tilePairsDown), componentCount}, first, end);
}

void Stages::synthesize() {
    const std::vector<Rows> first = layout_.synthesizable(sliceRows().first);
    const std::vector<Rows> end = layout_.synthesizable(sliceRows().end);
    for (uint32_t level = 0; level < first.size(); ++level) {
        runLevel(shaders::vc2_synthesize, level, synthesisPairsAcross - 2 * marginOf(layout_.levels()[level]),
                 mostRowsBetween(first[level], end[level]) / 2 + 1, first[level], end[level]);
    }
}

void Stages::analyze(Range rows) {
    const std::vector<Rows> first = layout_.analyzable(rows.first);
    const std::vector<Rows> end = layout_.analyzable(rows.end);
    for (uint32_t level = first.size(); level-- > 0;) {
        runLevel(shaders::vc2_analyze, level, analysisPairsAcross,
                 mostRowsBetween(first[level], end[level]) / layout_.levels()[level].rowsInPair() + 1,
                 first[level], end[level]);
    }
}

}  // namespace vulcine::vc2
