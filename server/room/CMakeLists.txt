set(schemas ${PROJECT_SOURCE_DIR}/protocol/schemas)
fulcrum_schemas(stored_schema ${schemas}/checkpoint.fbs ${schemas}/events.fbs
    ${schemas}/recording.fbs
    INCLUDES ${schemas}/definitions.fbs ${schemas}/game.fbs ${schemas}/shape.fbs)
fulcrum_library(room
    gate/gate.cpp
    gate/sendable.cpp
    input/button_queue.cpp
    input/input_buffer.cpp
    lua/actions.cpp
    lua/bodies.cpp
    lua/copy_writes.cpp
    lua/data.cpp
    lua/default_tables.cpp
    lua/extras.cpp
    lua/fault_log.cpp
    lua/joints.cpp
    lua/library.cpp
    lua/objects.cpp
    lua/pattern.cpp
    lua/players.cpp
    lua/queries.cpp
    lua/sandbox.cpp
    lua/saved_script.cpp
    lua/script.cpp
    lua/strings.cpp
    lua/top_level.cpp
    lua/values.cpp
    lua/vectors.cpp
    match/messages.cpp
    match/player_input.cpp
    match/player_view.cpp
    match/players.cpp
    match/room.cpp
    match/rule_calls.cpp
    match/rules.cpp
    match/spawning.cpp
    match/step.cpp
    rewind/pose_history.cpp
    rewind/view_claims.cpp
    state/backlog.cpp
    state/body_names.cpp
    storage/checkpoint.cpp
    storage/checkpoint_reader.cpp
    storage/checkpoint_writer.cpp
    storage/command_tables.cpp
    storage/container.cpp
    storage/events.cpp
    storage/playback.cpp
    storage/poses.cpp
    storage/recorded_players.cpp
    storage/recorder.cpp
    storage/recording.cpp
    storage/room_copy.cpp
    storage/scene_digest.cpp
    storage/scene_tables.cpp
    storage/tables.cpp
    storage/verify.cpp
)
find_package(PkgConfig REQUIRED)
# The C++ build raises errors as exceptions, so they unwind our frames too.
pkg_search_module(Lua REQUIRED IMPORTED_TARGET lua5.4-c++ lua++-5.4 lua++)
pkg_search_module(Zstd REQUIRED IMPORTED_TARGET libzstd)
target_link_libraries(fulcrum_room
    PUBLIC Fulcrum::scene Fulcrum::wire
    PRIVATE Fulcrum::game_schema Fulcrum::protocol Fulcrum::stored_schema
        PkgConfig::Lua PkgConfig::Zstd)
