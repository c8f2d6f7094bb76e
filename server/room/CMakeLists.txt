set(schemas ${PROJECT_SOURCE_DIR}/protocol/schemas)
fulcrum_schemas(stored_schema ${schemas}/checkpoint.fbs ${schemas}/events.fbs
    ${schemas}/recording.fbs
    INCLUDES ${schemas}/definitions.fbs ${schemas}/game.fbs ${schemas}/shape.fbs)
fulcrum_library(room
    assemblies/consequences.cpp
    assemblies/free_place.cpp
    assemblies/held_poses.cpp
    assemblies/instances.cpp
    assemblies/ragdolls.cpp
    assemblies/seats.cpp
    assemblies/teleports.cpp
    gate/gate.cpp
    gate/riders.cpp
    gate/properties.cpp
    gate/sendable.cpp
    input/button_queue.cpp
    input/input_buffer.cpp
    lua/bindings/assemblies.cpp
    lua/bindings/bodies.cpp
    lua/bindings/bots.cpp
    lua/bindings/commands.cpp
    lua/bindings/extras.cpp
    lua/bindings/joints.cpp
    lua/bindings/match.cpp
    lua/bindings/objects.cpp
    lua/bindings/players.cpp
    lua/bindings/properties.cpp
    lua/bindings/queries.cpp
    lua/bindings/room.cpp
    lua/bindings/room_sandbox.cpp
    lua/bindings/scripts.cpp
    lua/lua_rules.cpp
    lua/modules.cpp
    lua/saving/saved_script.cpp
    lua/saving/top_level.cpp
    lua/saving/variables.cpp
    lua/testing/expect.cpp
    lua/testing/game.cpp
    lua/testing/game_tests.cpp
    lua/testing/tested_room.cpp
    match/levels.cpp
    match/lifecycle.cpp
    match/messages.cpp
    match/paths.cpp
    match/player_input.cpp
    match/player_view.cpp
    match/players.cpp
    match/room.cpp
    match/rule_calls.cpp
    match/rules.cpp
    match/spawning.cpp
    match/step.cpp
    match/visibility.cpp
    navigation/geometry.cpp
    navigation/nav_mesh.cpp
    navigation/navigator.cpp
    navigation/tile_builder.cpp
    navigation/tiles.cpp
    rewind/pose_history.cpp
    rewind/view_claims.cpp
    scripts/script_runner.cpp
    scripts/scripted_bodies.cpp
    state/backlog.cpp
    state/body_names.cpp
    state/fault_log.cpp
    storage/assembly_tables.cpp
    storage/checkpoint.cpp
    storage/checkpoint_reader.cpp
    storage/checkpoint_writer.cpp
    storage/command_tables.cpp
    storage/container.cpp
    storage/events.cpp
    storage/held_properties.cpp
    storage/playback.cpp
    storage/poses.cpp
    storage/recorded_players.cpp
    storage/recorder.cpp
    storage/recording.cpp
    storage/room_copy.cpp
    storage/scene_digest.cpp
    storage/scene_tables.cpp
    storage/script_tables.cpp
    storage/tables.cpp
    storage/verify.cpp
)
find_package(PkgConfig REQUIRED)
pkg_search_module(Zstd REQUIRED IMPORTED_TARGET libzstd)
find_library(FULCRUM_RECAST Recast REQUIRED)
find_library(FULCRUM_DETOUR Detour REQUIRED)
target_link_libraries(fulcrum_room
    PUBLIC Fulcrum::scene Fulcrum::scripted Fulcrum::wire
    PRIVATE Fulcrum::game_schema Fulcrum::protocol Fulcrum::stored_schema
        Fulcrum::script_data PkgConfig::Zstd ${FULCRUM_RECAST} ${FULCRUM_DETOUR})
