fulcrum_test(control
    SOURCES aim_test.cpp car_test.cpp character_test.cpp direct_test.cpp ground_test.cpp
        posture_test.cpp ship_test.cpp swimming_test.cpp
    LIBRARIES Fulcrum::control)

fulcrum_test(control_laws
    SOURCES laws/idle_test.cpp laws/momentum_test.cpp laws/posture_test.cpp laws/stage.cpp
        laws/surroundings_test.cpp laws/travel_test.cpp
    LIBRARIES Fulcrum::control)

# tools/determinism.sh builds this with each compiler. Here it checks the usual build.
add_executable(print_control_hash print_hash.cpp)
fulcrum_configure(print_control_hash)
target_compile_options(print_control_hash PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_link_libraries(print_control_hash PRIVATE Fulcrum::control)
set_target_properties(print_control_hash PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

set(pin ${CMAKE_CURRENT_SOURCE_DIR}/pinned_hash.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pin})
file(STRINGS ${pin} pinned_hash)
add_test(NAME control_pinned_hash COMMAND print_control_hash)
set_tests_properties(control_pinned_hash PROPERTIES PASS_REGULAR_EXPRESSION "^${pinned_hash} ")
