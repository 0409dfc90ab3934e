#pragma once
#include <cstdlib>
#include <string>
namespace vulcine {
inline unsigned tune(const char* name, unsigned value) {
    const char* text = std::getenv((std::string("T_") + name).c_str());
    return text ? std::atoi(text) : value;
}
}  // namespace vulcine
