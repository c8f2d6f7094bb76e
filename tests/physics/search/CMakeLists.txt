add_executable(physics-search
    comparisons.cpp
    contact_families.cpp
    draft.cpp
    families.cpp
    field_families.cpp
    joint_families.cpp
    laws.cpp
    machine_families.cpp
    main.cpp
    potential.cpp
    run.cpp
    scene.cpp
    scene_file.cpp
    shrink.cpp
)
fulcrum_configure(physics-search)
target_link_libraries(physics-search PRIVATE physics_samples)
set_target_properties(physics-search PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME physics_search COMMAND physics-search 300 --out ${PROJECT_BINARY_DIR}/search)
set_tests_properties(physics_search PROPERTIES TIMEOUT ${test_timeout})
