add_library(snapshot_runs STATIC replay.cpp runs.cpp)
fulcrum_configure(snapshot_runs)
target_link_libraries(snapshot_runs PUBLIC Fulcrum::snapshot PRIVATE Fulcrum::physics)

add_executable(bench_snapshots bench.cpp fiedler.cpp)
add_executable(train_priors train_priors.cpp)
foreach(program bench_snapshots train_priors)
    fulcrum_configure(${program})
    target_link_libraries(${program} PRIVATE snapshot_runs)
    set_target_properties(${program} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
