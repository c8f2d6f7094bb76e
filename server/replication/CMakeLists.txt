fulcrum_library(replication
    debug_data.cpp
    grid.cpp
    in_flight.cpp
    influences.cpp
    interest.cpp
    known_bodies.cpp
    ledger.cpp
    linkage.cpp
    neighbour_search.cpp
    neighbour_sender.cpp
    room_server.cpp
    session.cpp
    shape_catalogue.cpp
    snapshot_sender.cpp
    update_sender.cpp
)
target_link_libraries(fulcrum_replication
    PUBLIC Fulcrum::room
    PRIVATE Fulcrum::game_schema Fulcrum::snapshot)
