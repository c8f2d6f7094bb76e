// A small game that has one of everything, and the checks that any world must pass.
#pragma once

#include <array>

#include <fulcrum/room/room.hpp>

namespace fulcrum::fuzz {

inline constexpr std::array controller_types{"direct", "ship", "character", "car"};

std::string sample_json(std::string_view controller = "direct");
std::string_view sample_script();
/// Both together.
Scene sample_scene(std::string_view controller = "direct");
std::string_view sample_movement();
/// The same game, whose player is moved by this script.
Scene scripted_scene(std::string_view source = sample_movement());
Room open_room(Scene scene);

/// Grids may make millions of bodies from a few bytes, as they should, which would stall a fuzzer.
bool asks_for_a_crowd(std::string_view text);

void require_finite(const World& world);
/// Steps it a few times, unless it is large.
void exercise(World& world);
void exercise(Room& room);

}  // namespace fulcrum::fuzz
