# The settings that every Fulcrum target shares.

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
    find_program(FULCRUM_CCACHE ccache)
    if(FULCRUM_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
        # Relative paths let checkouts in different folders share one cache.
        set(CMAKE_CXX_COMPILER_LAUNCHER
            ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${FULCRUM_CCACHE})
    endif()
endif()

function(fulcrum_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
    # Private headers are named from these roots: "physics/state/state.hpp", "host/limits.hpp".
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/server ${PROJECT_SOURCE_DIR})
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise /utf-8 /Zc:__cplusplus)
        target_compile_definitions(${target} PRIVATE NOMINMAX)
        return()
    endif()
    # A fused multiply-add rounds once, not twice, so it would make results differ by processor.
    target_compile_options(${target} PRIVATE
        -ffp-contract=off -fno-math-errno -fno-semantic-interposition
        -Wall -Wextra -Wshadow -Wno-missing-field-initializers
        $<$<BOOL:${FULCRUM_WERROR}>:-Werror>)
endfunction()

# Most of a file's compile time goes on its headers and their templates, which its neighbours share.
function(fulcrum_unite target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${FULCRUM_UNITY} UNITY_BUILD_BATCH_SIZE 24)
    # GCC takes an included source for a header, whose private types could differ between its users.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# fulcrum_library(NAME SOURCES...) makes `Fulcrum::NAME`, with public headers from ./include.
function(fulcrum_library name)
    add_library(fulcrum_${name} STATIC ${ARGN})
    add_library(Fulcrum::${name} ALIAS fulcrum_${name})
    fulcrum_configure(fulcrum_${name})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        target_include_directories(fulcrum_${name}
            PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    endif()
    fulcrum_unite(fulcrum_${name})
    fulcrum_export(${name})
endfunction()
