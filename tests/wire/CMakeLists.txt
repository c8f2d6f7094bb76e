fulcrum_test(wire SOURCES neighbours_test.cpp packed_inputs_test.cpp statuses_test.cpp wire_test.cpp
    LIBRARIES Fulcrum::wire Fulcrum::game_schema)
