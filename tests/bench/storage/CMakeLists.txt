add_executable(bench_storage bench.cpp)
fulcrum_configure(bench_storage)
target_link_libraries(bench_storage PRIVATE Fulcrum::room)
set_target_properties(bench_storage PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
