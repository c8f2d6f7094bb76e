fulcrum_library(wire
    definitions.cpp
    events.cpp
    inputs.cpp
    message.cpp
    neighbours.cpp
    shapes.cpp
)
target_link_libraries(fulcrum_wire
    PUBLIC Fulcrum::model
    PRIVATE Fulcrum::game_schema)
