fulcrum_test(room SOURCES room_test.cpp LIBRARIES Fulcrum::test_match)
