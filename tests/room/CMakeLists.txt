fulcrum_test(room SOURCES buttons_test.cpp room_test.cpp LIBRARIES Fulcrum::test_match)

fulcrum_test(rules
    SOURCES assemblies_test.cpp
        budgets_test.cpp characters_test.cpp misuse_test.cpp players_test.cpp restart_test.cpp rewind_test.cpp
        rules_test.cpp sandbox_test.cpp
        visibility_test.cpp
    LIBRARIES Fulcrum::test_match Fulcrum::script)
target_compile_definitions(test_rules PRIVATE FULCRUM_SOURCE="${PROJECT_SOURCE_DIR}")

add_subdirectory(storage)

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/embedding embedding)
fulcrum_configure(ball-rain)
fulcrum_script_test(rules_commands rules_commands_test.py
    $<TARGET_FILE:fulcrum> $<TARGET_FILE:fulcrum-client> $<TARGET_FILE:ball-rain>)
