fulcrum_library(client_core
    core.cpp
    input_sender.cpp
    prediction/blueprints.cpp
    prediction/briefing.cpp
    prediction/input_log.cpp
    prediction/predicted_view.cpp
    prediction/predictor.cpp
    prediction/reconciler.cpp
    prediction/scenery.cpp
    prediction/simulation.cpp
    prediction/slots.cpp
    replica.cpp
    session.cpp
    shape_store.cpp
    steered_clock.cpp
    track.cpp
)
target_link_libraries(fulcrum_client_core
    PUBLIC Fulcrum::wire
    PRIVATE Fulcrum::game_schema Fulcrum::snapshot)
