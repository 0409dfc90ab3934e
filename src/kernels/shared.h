// The start of every header that both C++ and GLSL include. Such a header holds constants, structs of
// the types below and fixed arrays of them. Shaders use the scalar layout, which matches C++ as long as
// a struct that holds an Address has a size that is a multiple of 8.
#ifndef VULCINE_KERNELS_SHARED_H
#define VULCINE_KERNELS_SHARED_H

#ifdef __cplusplus

#include <cstdint>

#define VULCINE_BEGIN_SHARED(name) namespace name {
#define VULCINE_END_SHARED }
#define VULCINE_INLINE inline

namespace vulcine {
using uint = uint32_t;
using Address = uint64_t;
}  // namespace vulcine

#else

#define VULCINE_BEGIN_SHARED(name)
#define VULCINE_END_SHARED
#define VULCINE_INLINE
#define Address uint64_t

#endif
#endif
