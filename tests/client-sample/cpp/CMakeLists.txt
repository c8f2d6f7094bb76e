fulcrum_test(client SOURCES client_test.cpp setting_off_test.cpp LIBRARIES Fulcrum::test_match)
