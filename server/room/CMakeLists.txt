fulcrum_library(room
    gate.cpp
    input_buffer.cpp
    lua/actions.cpp
    lua/bodies.cpp
    lua/data.cpp
    lua/joints.cpp
    lua/library.cpp
    lua/objects.cpp
    lua/pattern.cpp
    lua/players.cpp
    lua/queries.cpp
    lua/sandbox.cpp
    lua/script.cpp
    lua/strings.cpp
    lua/values.cpp
    lua/vectors.cpp
    match.cpp
    rewind/player_view.cpp
    rewind/pose_history.cpp
    rewind/view_claims.cpp
    room.cpp
    seats.cpp
)
find_package(PkgConfig REQUIRED)
# The C++ build raises errors as exceptions, so they unwind our frames too.
pkg_search_module(Lua REQUIRED IMPORTED_TARGET lua5.4-c++ lua++-5.4 lua++)
target_link_libraries(fulcrum_room PUBLIC Fulcrum::scene Fulcrum::wire PRIVATE PkgConfig::Lua)
