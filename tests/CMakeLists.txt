find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC vulcine GTest::gmock rapidcheck fmt::fmt)
target_compile_options(test_support PUBLIC -O1)

set(validation VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)

# One program for each folder, named FOLDER_tests. It runs on the best device.
function(vulcine_add_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
    add_test(NAME ${folder} COMMAND ${folder}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT "${validation};LP_NATIVE_VECTOR_WIDTH=256")
endfunction()

# Runs the tests of shaders again on lavapipe, with subgroups of 4 and of 16 instead of 8.
function(vulcine_vary_subgroups)
    foreach(folder IN LISTS ARGN)
        foreach(lanes 4 16)
            math(EXPR bits "32 * ${lanes}")
            add_test(NAME ${folder}_subgroup${lanes} COMMAND ${folder}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
            set_tests_properties(${folder}_subgroup${lanes} PROPERTIES
                ENVIRONMENT "VULCINE_TEST_DEVICE=cpu;LP_NATIVE_VECTOR_WIDTH=${bits}")
        endforeach()
    endforeach()
endfunction()

vulcine_vary_subgroups(engine picture dpx ffv1)

vulcine_add_tests(engine)
vulcine_add_tests(picture)
vulcine_add_tests(dpx)
vulcine_add_tests(ffv1)

find_package(nlohmann_json REQUIRED)
vulcine_add_tests(cli vulcine_media nlohmann_json::nlohmann_json)
add_dependencies(cli_tests vulcine_cli)

vulcine_add_tests(tiff nlohmann_json::nlohmann_json)
target_sources(tiff_tests PRIVATE cli/program.cpp)
add_dependencies(tiff_tests vulcine_cli)

vulcine_add_tests(archive vulcine_jobs nlohmann_json::nlohmann_json)
target_sources(archive_tests PRIVATE cli/program.cpp dpx/files.cpp tiff/files.cpp)
add_dependencies(archive_tests vulcine_cli)

vulcine_add_tests(prores nlohmann_json::nlohmann_json)
target_sources(prores_tests PRIVATE cli/program.cpp)
add_dependencies(prores_tests vulcine_cli)
vulcine_vary_subgroups(prores)
set_property(TEST prores_subgroup4 prores_subgroup16 APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-Ffmpeg.*:ProResCli.*")

vulcine_add_tests(prores_raw vulcine_media nlohmann_json::nlohmann_json)
target_sources(prores_raw_tests PRIVATE cli/program.cpp)
add_dependencies(prores_raw_tests vulcine_cli)
vulcine_vary_subgroups(prores_raw)

# Not a test: it writes the clip on which ProRes RAW is timed.
add_executable(prores_raw_clip prores_raw/clip_writer/main.cpp prores_raw/generator.cpp)
target_include_directories(prores_raw_clip PRIVATE .)
target_link_libraries(prores_raw_clip PRIVATE vulcine_bench)

vulcine_add_tests(apv)
vulcine_vary_subgroups(apv)

vulcine_add_tests(vc2)
vulcine_vary_subgroups(vc2)
