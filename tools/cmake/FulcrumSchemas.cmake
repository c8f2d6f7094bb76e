# Only the headers and the compiler are used, so the host's serve a cross build too.
find_path(FULCRUM_FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h REQUIRED CMAKE_FIND_ROOT_PATH_BOTH)
find_program(FULCRUM_FLATC flatc REQUIRED)

# fulcrum_schemas(NAME FILE.fbs... [INCLUDES FILE.fbs...]) makes `Fulcrum::NAME`. Whoever links it
# can include "schemas/FILE_generated.h". INCLUDES names the schemas of other targets that these
# include. The code is generated at build time because it is tied to one version of FlatBuffers.
function(fulcrum_schemas name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDES")
    set(root ${PROJECT_BINARY_DIR}/generated)
    set(extend ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ExtendReflection.cmake)
    set(headers)
    foreach(schema IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(GET schema STEM stem)
        list(APPEND headers ${root}/schemas/${stem}_generated.h)
    endforeach()
    add_custom_command(OUTPUT ${headers}
        COMMAND ${FULCRUM_FLATC} --cpp --scoped-enums --cpp-std c++17 --cpp-static-reflection
            -I ${PROJECT_SOURCE_DIR}/protocol/schemas -o ${root}/schemas ${arg_UNPARSED_ARGUMENTS}
        COMMAND ${CMAKE_COMMAND} "-DSCHEMAS=${arg_UNPARSED_ARGUMENTS}" -DFOLDER=${root}/schemas
            -P ${extend}
        DEPENDS ${arg_UNPARSED_ARGUMENTS} ${arg_INCLUDES} ${extend}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMENT "Generating C++ for ${name}"
        VERBATIM)
    add_library(fulcrum_${name} INTERFACE ${headers})
    add_library(Fulcrum::${name} ALIAS fulcrum_${name})
    target_include_directories(fulcrum_${name} SYSTEM INTERFACE
        $<BUILD_INTERFACE:${root}>
        $<BUILD_INTERFACE:${FULCRUM_FLATBUFFERS_INCLUDE}>)
    fulcrum_export(${name})
endfunction()
