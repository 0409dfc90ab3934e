# What `vulcine bench` runs.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vulcine_bench STATIC ${sources})
target_include_directories(vulcine_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vulcine_bench PUBLIC vulcine_jobs)
