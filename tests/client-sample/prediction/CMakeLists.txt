fulcrum_library(test_drives drives.cpp games.cpp)
target_compile_definitions(fulcrum_test_drives PRIVATE FULCRUM_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(fulcrum_test_drives PUBLIC Fulcrum::test_match)

fulcrum_test(prediction
    SOURCES accuracy_test.cpp bad_server_test.cpp characters_test.cpp fields_test.cpp
        machines_test.cpp seats_test.cpp session_test.cpp shots_test.cpp view_test.cpp
    LIBRARIES Fulcrum::test_drives Fulcrum::game_schema)
