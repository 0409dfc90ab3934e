find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(vulcine_cli ${sources})
set_target_properties(vulcine_cli PROPERTIES OUTPUT_NAME vulcine)
target_compile_definitions(vulcine_cli PRIVATE VULCINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vulcine_cli PRIVATE vulcine_bench vulcine_jobs CLI11::CLI11 nlohmann_json::nlohmann_json)
