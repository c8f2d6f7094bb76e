fulcrum_library(wire
    definitions.cpp
    events.cpp
    inputs.cpp
    message.cpp
    neighbours.cpp
    packed_inputs.cpp
    packed_series.cpp
    shapes.cpp
    statuses.cpp
)
target_link_libraries(fulcrum_wire
    PUBLIC Fulcrum::model
    PRIVATE Fulcrum::game_schema)
