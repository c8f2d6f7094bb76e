fulcrum_library(test_match ../support/match.cpp)
target_link_libraries(fulcrum_test_match
    PUBLIC Fulcrum::replication Fulcrum::client Fulcrum::snapshot)
fulcrum_library(test_browser ../support/browser.cpp)
target_link_libraries(fulcrum_test_browser PUBLIC Fulcrum::test_match fulcrum_web)

fulcrum_test(replication
    SOURCES cost_test.cpp crowd_test.cpp interest_test.cpp networks_test.cpp pause_test.cpp
        messages_test.cpp properties_test.cpp sessions_test.cpp shapes_test.cpp visibility_test.cpp
    LIBRARIES Fulcrum::test_match Fulcrum::game_schema Fulcrum::scene)
