find_package(Catch2 REQUIRED)

# fulcrum_test(NAME SOURCES ... LIBRARIES ...) makes the Catch2 program `test_NAME`.
function(fulcrum_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${arg_SOURCES})
    fulcrum_configure(test_${name})
    # Tests spend their time in the libraries, so their own code is built for a quick compile.
    target_compile_options(test_${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    target_link_libraries(test_${name} PRIVATE Catch2::Catch2WithMain ${arg_LIBRARIES})
    set_target_properties(test_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

# fulcrum_script_test(NAME SCRIPT ARGS...) runs a Python script. It exits with 77 to be skipped.
function(fulcrum_script_test name script)
    # The system's interpreter is the one that sees the system's packages.
    find_program(FULCRUM_PYTHON python3 HINTS /usr/bin REQUIRED)
    add_test(NAME ${name} COMMAND ${FULCRUM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(physics)
add_subdirectory(bench/engine)
if(NOT FULCRUM_ENGINE_ONLY)
    add_subdirectory(protocol/link)
    add_subdirectory(protocol/snapshot)
    add_subdirectory(control)
    add_subdirectory(wire)
    add_subdirectory(room)
    add_subdirectory(replication)
    add_subdirectory(client-sample/cpp)
    add_subdirectory(e2e)
    add_subdirectory(bench/snapshots)
    if(FULCRUM_BUILD_VIEWER)
        add_subdirectory(client-sample)
    endif()
    add_subdirectory(accuracy)
    add_subdirectory(cli)
    add_subdirectory(host)
    add_subdirectory(scene)
endif()
