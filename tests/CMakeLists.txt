find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC vulcine GTest::gmock rapidcheck fmt::fmt)
target_compile_options(test_support PUBLIC -O1)

# One program for each folder, named FOLDER_tests.
function(vulcine_add_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(sources)
        add_executable(${folder}_tests ${sources})
        target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
        add_test(NAME ${folder} COMMAND ${folder}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    endif()
endfunction()

vulcine_add_tests(engine)
vulcine_add_tests(picture)
vulcine_add_tests(dpx)
vulcine_add_tests(ffv1)

find_package(nlohmann_json REQUIRED)
vulcine_add_tests(cli vulcine_media nlohmann_json::nlohmann_json)
add_dependencies(cli_tests vulcine_cli)
