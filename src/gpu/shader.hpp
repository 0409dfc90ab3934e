#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace vulcine::gpu {

/// A compute shader, as the build embeds it.
struct Shader {
    const char* name;
    std::span<const uint32_t> code;
};

/// A shader with values for its specialisation constants 0, 1, 2 and so on.
struct Kernel {
    const Shader* shader = nullptr;
    std::vector<uint32_t> constants;

    Kernel() = default;
    Kernel(const Shader& shader, std::vector<uint32_t> constants = {})
        : shader(&shader), constants(std::move(constants)) {}
};

/// How many workgroups to launch. Vulkan guarantees 65,535 in each direction.
struct Grid {
    uint32_t x = 1;
    uint32_t y = 1;
    uint32_t z = 1;

    /// At least `count` workgroups, for any count. The shader numbers them with `linearGroup()`.
    static Grid linear(uint64_t count) {
        const uint64_t rows = count / 65535 + 1;
        return {static_cast<uint32_t>((count + rows - 1) / rows), static_cast<uint32_t>(rows)};
    }
};

}  // namespace vulcine::gpu
