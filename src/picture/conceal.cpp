#include "picture/conceal.hpp"

#include <algorithm>
#include <map>

#include "picture/color.hpp"
#include "picture/conceal.comp.hpp"
#include "picture/conceal.h"
#include "util/math.hpp"

namespace vulcine {
namespace {

/// Joins regions that lie one above the other, so that only sound rows border on the rest.
std::vector<Rectangle> joined(const std::vector<Rectangle>& regions) {
    std::vector<Rectangle> result;
    std::map<uint32_t, size_t> lowestAt;
    for (const Rectangle& region : regions) {
        const auto above = lowestAt.find(region.x);
        if (above != lowestAt.end() && result[above->second].y + result[above->second].height == region.y) {
            result[above->second].height += region.height;
        } else {
            lowestAt[region.x] = result.size();
            result.push_back(region);
        }
    }
    return result;
}

Hole holeIn(const Frame& frame, uint32_t plane, const Rectangle& region, RowSet rows) {
    const PixelFormat& format = frame.format;
    const Picture picture = pictureOf(frame, rows);
    const uint32_t count = divideUp(format.planeHeight(plane, frame.height) - rows.first, rows.step);
    return {.plane = picture.planes[plane],
            .stride = picture.strides[plane],
            .rows = count,
            .left = format.planeWidth(plane, region.x),
            .right = format.planeWidth(plane, std::min(region.x + region.width, frame.width)),
            .top = std::min(format.planeHeight(plane, region.y), count),
            .bottom = std::min(format.planeHeight(plane, region.y + region.height), count),
            .blank = isAlpha(format, plane) ? (1U << format.depth) - 1 : 1U << (format.depth - 1)};
}

}  // namespace

void conceal(gpu::Commands& commands, const Frame& frame, const std::vector<Rectangle>& lost, RowSet rows) {
    std::vector<Hole> holes;
    for (const Rectangle& region : joined(lost)) {
        for (uint32_t plane = 0; plane < frame.format.planeCount(); ++plane) {
            const Hole hole = holeIn(frame, plane, region, rows);
            if (hole.top < hole.bottom) holes.push_back(hole);
        }
    }
    if (holes.empty()) return;
    const ConcealArguments arguments{commands.upload(holes).address(), static_cast<uint32_t>(holes.size()),
                                     frame.format.bytesPerSample()};
    commands.dispatch(shaders::picture_conceal, arguments, gpu::Grid::linear(holes.size()));
}

}  // namespace vulcine
