add_executable(bench_movement bench.cpp)
fulcrum_configure(bench_movement)
target_link_libraries(bench_movement PRIVATE Fulcrum::test_movement)
