fulcrum_test(wire SOURCES definitions_test.cpp neighbours_test.cpp wire_test.cpp
    LIBRARIES Fulcrum::wire Fulcrum::game_schema)
