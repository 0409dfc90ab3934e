# Whole jobs, from files to files.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vulcine_jobs STATIC ${sources})
target_link_libraries(vulcine_jobs PUBLIC vulcine_archive)
