fulcrum_test(physics_world
    SOURCES
        determinism_test.cpp
        sampler.cpp
    LIBRARIES Fulcrum::physics
)

# tools/determinism.sh builds this with each compiler. It is here so that it is kept compiling.
add_executable(print_hash print_hash.cpp sampler.cpp)
fulcrum_configure(print_hash)
target_compile_options(print_hash PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_link_libraries(print_hash PRIVATE Fulcrum::physics)
set_target_properties(print_hash PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
