fulcrum_test(wire SOURCES wire_test.cpp LIBRARIES Fulcrum::wire Fulcrum::game_schema)
