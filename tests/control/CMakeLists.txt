fulcrum_test(control
    SOURCES car_test.cpp character_test.cpp direct_test.cpp ship_test.cpp
    LIBRARIES Fulcrum::control)
