# Compiles for WebAssembly within a native build. One CMake project has one compiler, and a second
# project would have a second pool of jobs, so these are custom commands.

find_program(FULCRUM_WASM_CXX NAMES clang++-19 DOC "Clang 19 or later, with a WASI C++ library")
if(FULCRUM_WASM_CXX)
    execute_process(COMMAND ${FULCRUM_WASM_CXX} --target=wasm32-wasi -print-libgcc-file-name
        OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT EXISTS "${builtins}")
    message(FATAL_ERROR "The viewer and the TypeScript SDK need Clang for WebAssembly. "
        "Run `tools/install.sh build`, or set FULCRUM_WASM_CXX to such a clang++, "
        "or configure with -DFULCRUM_BUILD_VIEWER=OFF.")
endif()

# fulcrum_target_sources(OUT TARGET [INCLUDE REGEX] [EXCLUDE REGEX]) gives the target's C++ files, as
# full paths.
function(fulcrum_target_sources out target)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "INCLUDE;EXCLUDE" "")
    get_target_property(sources ${target} SOURCES)
    get_target_property(folder ${target} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
    foreach(mode IN ITEMS INCLUDE EXCLUDE)
        if(arg_${mode})
            list(FILTER sources ${mode} REGEX ${arg_${mode}})
        endif()
    endforeach()
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

# fulcrum_wasm_object(LIST NAME SOURCES... [OPTIONS FLAG...] [DEPENDS TARGET...]) compiles the
# sources as one file, and appends the object to LIST.
function(fulcrum_wasm_object list name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS;DEPENDS")
    set(unity ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    set(text "")
    foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(APPEND text "#include \"${source}\"\n")
    endforeach()
    file(CONFIGURE OUTPUT ${unity} CONTENT "${text}")

    file(GLOB folders ${PROJECT_SOURCE_DIR}/server/*/include ${PROJECT_SOURCE_DIR}/protocol/include
        ${PROJECT_SOURCE_DIR}/client-sample/sdk/core/include)
    list(APPEND folders ${PROJECT_SOURCE_DIR}/server ${PROJECT_SOURCE_DIR})
    list(TRANSFORM folders PREPEND -I)
    set(exceptions -fignore-exceptions)
    if(-fwasm-exceptions IN_LIST arg_OPTIONS)
        set(exceptions "")
    endif()
    add_custom_command(OUTPUT ${object}
        COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${FULCRUM_WASM_CXX} --target=wasm32-wasi -std=c++20
            -msimd128 -mbulk-memory -mnontrapping-fptoint -ffp-contract=off -fno-math-errno
            ${exceptions} -fno-rtti
            -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${FULCRUM_WERROR}>:-Werror>
            ${arg_OPTIONS} $<IF:$<CONFIG:Debug>,-O0,-DNDEBUG>
            ${folders} -isystem ${PROJECT_BINARY_DIR}/generated
            -idirafter ${FULCRUM_FLATBUFFERS_INCLUDE}
            -MD -MF ${object}.d -MT ${object} -o ${object} -c ${unity}
        DEPENDS ${unity} ${arg_DEPENDS}
        DEPFILE ${object}.d
        COMMENT "Building ${name} for WebAssembly"
        COMMAND_EXPAND_LISTS VERBATIM)
    set(${list} ${${list}} ${object} PARENT_SCOPE)
endfunction()

# fulcrum_wasm_link(FILE OBJECTS... [OPTIONS FLAG...] [DEPENDS TARGET...])
function(fulcrum_wasm_link file)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS;DEPENDS")
    # With the stack first in memory, an overflow traps.
    add_custom_command(OUTPUT ${file}
        COMMAND ${FULCRUM_WASM_CXX} --target=wasm32-wasi ${arg_UNPARSED_ARGUMENTS} ${arg_OPTIONS}
            -Wl,--stack-first,-z,stack-size=1048576,--max-memory=2147483648
            -Wl,--strip-all,--compress-relocations -o ${file}
        DEPENDS ${arg_UNPARSED_ARGUMENTS} ${arg_DEPENDS}
        VERBATIM)
endfunction()
