fulcrum_library(test_match ../support/match.cpp)
target_link_libraries(fulcrum_test_match
    PUBLIC Fulcrum::replication Fulcrum::client Fulcrum::snapshot)

fulcrum_test(replication
    SOURCES cost_test.cpp interest_test.cpp networks_test.cpp pause_test.cpp sessions_test.cpp
        messages_test.cpp shapes_test.cpp
    LIBRARIES Fulcrum::test_match Fulcrum::game_schema)
