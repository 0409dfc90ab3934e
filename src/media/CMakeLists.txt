# Containers and frame sequences.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET GLOBAL libavformat>=59.27 libavcodec libavutil)
find_package(OpenEXR 3 REQUIRED GLOBAL)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vulcine_media STATIC ${sources})
target_include_directories(vulcine_media PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vulcine_media PUBLIC vulcine PkgConfig::libav OpenEXR::OpenEXR fmt::fmt Threads::Threads)
