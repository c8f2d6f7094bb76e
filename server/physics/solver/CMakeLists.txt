# The kernels are compiled once for each vector width, and one is chosen at run time.
# Without xsimd, as in a bare client build, there is only the scalar one, with the same results.
find_path(FULCRUM_XSIMD_INCLUDE xsimd/xsimd.hpp NO_CMAKE_FIND_ROOT_PATH)

set(widths 1)
string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" processor)
if(NOT FULCRUM_XSIMD_INCLUDE)
    message(STATUS "xsimd was not found, so the solver will not use vector instructions")
elseif(processor MATCHES "^(x86_64|amd64)$")
    list(APPEND widths 4 8 16)
elseif(processor MATCHES "^(aarch64|arm64)$")
    list(APPEND widths 4)
endif()

if(MSVC)
    set(flags_8 /arch:AVX2)
    set(flags_16 /arch:AVX512)
else()
    set(flags_8 -mavx2)
    # GCC's own AVX-512 headers trip its warning about uninitialised values.
    set(flags_16 -mavx512f
        -Wno-uninitialized $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()
if(MINGW)
    # GCC does not align the Windows stack for vectors wider than 16 bytes.
    list(REMOVE_ITEM widths 8 16)
endif()

foreach(width IN LISTS widths)
    set(target fulcrum_kernels_${width})
    add_library(${target} OBJECT batches/kernels.cpp)
    fulcrum_configure(${target})
    target_include_directories(${target} PRIVATE ../include ../../base/include)
    if(width GREATER 1 AND NOT FULCRUM_XSIMD_INCLUDE STREQUAL "/usr/include")
        target_include_directories(${target} SYSTEM PRIVATE ${FULCRUM_XSIMD_INCLUDE})
    endif()
    target_compile_definitions(${target}
        PRIVATE FULCRUM_LANES=${width} FULCRUM_TARGET=lanes_${width})
    target_compile_options(${target} PRIVATE ${flags_${width}} ${FULCRUM_HOT_FLAGS})
    target_sources(fulcrum_physics PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()

# The direct solver shares the one-lane kernels' geometry.
target_sources(fulcrum_kernels_1 PRIVATE
    direct/assembly.cpp
    direct/block_matrix.cpp
    direct/bounces.cpp
    direct/direct_contact.cpp
    direct/direct_joint.cpp
    direct/equations.cpp
    direct/line_search.cpp
    direct/row_models.cpp
    direct/row_solver.cpp
    direct/sway.cpp
    direct/transmission.cpp
)

fulcrum_unite(fulcrum_kernels_1)

list(GET widths -1 widest)
target_sources(fulcrum_physics PRIVATE dispatch.cpp)
set_source_files_properties(dispatch.cpp TARGET_DIRECTORY fulcrum_physics
    PROPERTIES COMPILE_DEFINITIONS FULCRUM_MAX_LANES=${widest})
