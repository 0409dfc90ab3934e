#pragma once

#include <type_traits>

namespace vulcine {

template <class T>
constexpr T divideUp(T value, std::type_identity_t<T> divisor) {
    return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T roundUp(T value, std::type_identity_t<T> multiple) {
    return divideUp(value, multiple) * multiple;
}

}  // namespace vulcine
