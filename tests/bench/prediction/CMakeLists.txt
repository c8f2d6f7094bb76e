add_executable(bench_prediction bench.cpp)
fulcrum_configure(bench_prediction)
target_link_libraries(bench_prediction PRIVATE Fulcrum::test_drives Fulcrum::test_browser)
