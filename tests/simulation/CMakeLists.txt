add_executable(fault-simulation archive.cpp arena.cpp backend.cpp bot.cpp main.cpp process.cpp
    referee.cpp simulated_disk.cpp trial.cpp)
fulcrum_configure(fault-simulation)
target_link_libraries(fault-simulation PRIVATE Fulcrum::host Fulcrum::test_browser)
set_target_properties(fault-simulation PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME simulation COMMAND fault-simulation 25 1)
