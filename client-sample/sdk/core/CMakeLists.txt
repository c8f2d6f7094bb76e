fulcrum_library(client_core
    clock/steered_clock.cpp
    core.cpp
    input/input_log.cpp
    input/input_sender.cpp
    message_sender.cpp
    prediction/definition_store.cpp
    prediction/joint_copies.cpp
    prediction/neighbourhood.cpp
    prediction/predicted_view.cpp
    prediction/predictor.cpp
    prediction/reconciler.cpp
    prediction/simulation.cpp
    prediction/slot_allocator.cpp
    prediction/static_bodies.cpp
    replica/interpolation_buffer.cpp
    replica/replica.cpp
    replica/shape_store.cpp
    replica/status_buffer.cpp
    session.cpp
)
target_link_libraries(fulcrum_client_core
    PUBLIC Fulcrum::wire
    PRIVATE Fulcrum::game_schema Fulcrum::snapshot)
