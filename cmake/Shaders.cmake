find_program(GLSLANG glslangValidator REQUIRED)

# Compiles each src/A/B/c_d.comp to SPIR-V and embeds it in `target`, where
# `#include "A/B/c_d.comp.hpp"` declares it as `vulcine::shaders::B_c_d`.
function(vulcine_embed_shaders target)
    set(generated ${PROJECT_BINARY_DIR}/shaders)
    foreach(source IN LISTS ARGN)
        file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/src ${source})
        string(REGEX REPLACE "^(.*/)?([^/]+)/([^/]+)\\.comp$" "\\2_\\3" name ${path})
        string(REPLACE "_" " " label ${name})
        set(stem ${generated}/${path})
        configure_file(${PROJECT_SOURCE_DIR}/cmake/shader.hpp.in ${stem}.hpp @ONLY)
        set(compile ${GLSLANG} --quiet --target-env vulkan1.3 -I${PROJECT_SOURCE_DIR}/src ${source})
        add_custom_command(
            OUTPUT ${stem}.spv ${stem}.words
            COMMAND ${compile} -x -o ${stem}.words
            COMMAND ${compile} -o ${stem}.spv --depfile ${stem}.d
            DEPENDS ${source}
            DEPFILE ${stem}.d
            COMMENT "Compiling ${path}"
            VERBATIM)
        target_sources(${target} PRIVATE ${stem}.words)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${generated})
endfunction()
