#include "picture/difference.hpp"

#include <stdexcept>

#include "picture/difference.comp.hpp"
#include "picture/difference.h"
#include "util/math.hpp"

namespace vulcine {

bool takeDifference(gpu::Context& context, gpu::Commands& commands, const gpu::Buffer& changed,
                    const gpu::Buffer& other) {
    if (changed.size() != other.size() || changed.size() % differenceAlignment != 0) {
        throw std::logic_error("buffers of these sizes cannot be compared");
    }
    const gpu::Buffer flag = context.allocate(sizeof(uint32_t));
    commands.fill(flag, 0);
    commands.barrier();
    const DifferenceArguments arguments{changed.address(), other.address(), flag.address(), changed.size()};
    commands.dispatch(shaders::picture_difference, arguments,
                      gpu::Grid::linear(divideUp(changed.size(), differenceAlignment * differenceGroupSize)));
    const gpu::Buffer answer = commands.download(flag);
    commands.run();
    return answer.as<uint32_t>()[0] != 0;
}

}  // namespace vulcine
