fulcrum_library(wire
    controllers.cpp
    definitions.cpp
    events.cpp
    inputs.cpp
    message.cpp
    neighbours.cpp
    shapes.cpp
)
target_link_libraries(fulcrum_wire
    PUBLIC Fulcrum::control Fulcrum::protocol
    PRIVATE Fulcrum::game_schema)
