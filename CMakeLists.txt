cmake_minimum_required(VERSION 3.25)
project(vulcine VERSION 0.1.0 LANGUAGES CXX)

option(VULCINE_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # From -O2 up, Debian 12's GCC 12.2 has a peephole that can turn std::abs(x) into -x.
    add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1> -finline-functions)
endif()

find_package(Threads REQUIRED)
find_package(Vulkan 1.3 REQUIRED)
find_package(fmt REQUIRED)
include(cmake/Shaders.cmake)

# The codec library. It links Vulkan and not libav*.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/util/*.cpp src/gpu/*.cpp src/kernels/*.cpp src/picture/*.cpp src/codecs/*.cpp)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS src/*.comp)
add_library(vulcine STATIC ${sources})
target_include_directories(vulcine PUBLIC include PRIVATE src)
target_compile_definitions(vulcine PRIVATE VULCINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vulcine PRIVATE Vulkan::Vulkan fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
vulcine_embed_shaders(vulcine ${shaders})

add_subdirectory(src/media)
add_subdirectory(src/jobs)
add_subdirectory(bench)
add_subdirectory(cli)

if(VULCINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
