#pragma once

#include <cstdint>

namespace vulcine::gpu {

/// How many warnings and errors Vulkan's validation layers, if enabled, have printed in this process.
uint64_t validationMessages();

}  // namespace vulcine::gpu
