add_executable(bench_engine bench.cpp)
fulcrum_configure(bench_engine)
target_link_libraries(bench_engine PRIVATE Fulcrum::physics)
