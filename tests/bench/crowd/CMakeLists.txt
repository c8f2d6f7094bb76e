add_executable(bench_crowd bench.cpp)
fulcrum_configure(bench_crowd)
target_link_libraries(bench_crowd PRIVATE Fulcrum::test_match Fulcrum::scene)
set_target_properties(bench_crowd PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
