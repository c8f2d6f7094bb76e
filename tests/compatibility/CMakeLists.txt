fulcrum_test(compatibility
    SOURCES sessions_test.cpp
    LIBRARIES Fulcrum::test_match Fulcrum::game_schema)
set_tests_properties(compatibility PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
