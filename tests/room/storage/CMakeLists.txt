fulcrum_test(storage
    SOURCES assemblies_test.cpp checkpoint_test.cpp damage_test.cpp fields_test.cpp
        fixtures_test.cpp inventory.cpp machines_test.cpp matches.cpp recording_test.cpp
    LIBRARIES Fulcrum::test_match)
target_compile_definitions(test_storage PRIVATE FULCRUM_SOURCE="${PROJECT_SOURCE_DIR}")
