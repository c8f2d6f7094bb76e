fulcrum_test(physics_world
    SOURCES
        allocations.cpp
        body_test.cpp
        contact_test.cpp
        determinism_test.cpp
        event_test.cpp
        ground_test.cpp
        image_test.cpp
        joint_test.cpp
        landing_test.cpp
        large_scene_test.cpp
        mechanism_test.cpp
        property_test.cpp
        redefinition_test.cpp
        sampler.cpp
        shape_cast_test.cpp
        surface_effect_test.cpp
        sweep_test.cpp
        tick_rate_test.cpp
        transmission_test.cpp
    LIBRARIES Fulcrum::physics physics_samples
)

# tools/determinism.sh builds this with each compiler. Here it checks the usual build.
add_executable(print_hash print_hash.cpp sampler.cpp)
fulcrum_configure(print_hash)
target_compile_options(print_hash PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_link_libraries(print_hash PRIVATE Fulcrum::physics)
set_target_properties(print_hash PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

set(pin ${CMAKE_CURRENT_SOURCE_DIR}/pinned_hash.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pin})
file(STRINGS ${pin} pinned_hash)
add_test(NAME physics_pinned_hash COMMAND print_hash)
set_tests_properties(physics_pinned_hash PROPERTIES PASS_REGULAR_EXPRESSION "^${pinned_hash} ")
