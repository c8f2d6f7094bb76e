fulcrum_library(replication
    interest/interest.cpp
    ledger/grid.cpp
    ledger/ledger.cpp
    ledger/shape_catalogue.cpp
    ledger/status_board.cpp
    prediction/influences.cpp
    prediction/linkage.cpp
    prediction/neighbour_search.cpp
    prediction/neighbour_sender.cpp
    prediction/script_sender.cpp
    session/parallel_for.cpp
    session/room_server.cpp
    session/session.cpp
    snapshots/debug_data.cpp
    snapshots/in_flight.cpp
    snapshots/pending_states.cpp
    snapshots/scheduler.cpp
    snapshots/snapshot_sender.cpp
    snapshots/update_sender.cpp
)
target_link_libraries(fulcrum_replication
    PUBLIC Fulcrum::room
    PRIVATE Fulcrum::game_schema Fulcrum::snapshot)
