fulcrum_test(snapshot SOURCES snapshot_test.cpp LIBRARIES Fulcrum::snapshot)
set_tests_properties(snapshot PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

add_executable(snapshot_vectors write_vectors.cpp)
fulcrum_configure(snapshot_vectors)
target_link_libraries(snapshot_vectors PRIVATE Fulcrum::snapshot)
set_target_properties(snapshot_vectors PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
