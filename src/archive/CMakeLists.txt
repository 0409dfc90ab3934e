# The archive format, and the work of storing and rebuilding files.
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vulcine_archive STATIC ${sources})
target_compile_definitions(vulcine_archive PRIVATE VULCINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vulcine_archive PUBLIC vulcine_media PRIVATE ZLIB::ZLIB)
