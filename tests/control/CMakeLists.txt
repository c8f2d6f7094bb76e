fulcrum_test(control SOURCES direct_test.cpp LIBRARIES Fulcrum::control)
