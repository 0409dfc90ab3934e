#pragma once

// Records the dispatches that both directions have, each for several pictures of one layout.

#include <cstdint>
#include <vector>

#include "codecs/vc2/layout.hpp"
#include "gpu/commands.hpp"

namespace vulcine::vc2 {

/// From `first` up to `end`, which it leaves out.
struct Range {
    uint32_t first = 0;
    uint32_t end = 0;

    uint32_t size() const { return end - first; }
};

/// Every stage ends with a barrier.
class Stages {
public:
    Stages(gpu::Commands& commands, const Layout& layout, std::vector<PictureJob> jobs, Range slices);

    /// Gives each picture its `PictureJob::details`, as the stages need. Returns their table.
    template <class Details>
    gpu::Buffer describe(const std::vector<Details>& details) {
        gpu::Buffer table = commands_.upload(details);
        for (size_t i = 0; i < jobs_.size(); ++i) jobs_[i].details = table.address() + i * sizeof(Details);
        arguments_.jobs = commands_.upload(jobs_).address();
        return table;
    }

    /// `grid` is that of one picture.
    void run(const gpu::Kernel& kernel, gpu::Grid grid, Rows first = {}, Rows end = {});

    /// The grid with a lane for each of so many parts of every slice.
    gpu::Grid sliceGrid(uint32_t parts) const;

    /// These two go as far as the slices allow, from where the slices before them left off.
    void predict(Layout::Use use);
    void synthesize();

    /// The same for rows of the picture.
    void analyze(Range rows);

private:
    Range sliceRows() const;
    void runLevel(const gpu::Shader& shader, uint32_t level, uint32_t pairsAcross, uint32_t pairsDown,
                  Rows first, Rows end);

    gpu::Commands& commands_;
    const Layout& layout_;
    std::vector<PictureJob> jobs_;
    StageArguments arguments_;
};

}  // namespace vulcine::vc2
