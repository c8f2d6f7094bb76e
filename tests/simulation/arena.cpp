#include "tests/simulation/arena.hpp"

#include <fulcrum/scene/load.hpp>

namespace fulcrum::simulation {
namespace {

constexpr std::string_view scene_text = R"({
  "kill_plane": -20,
  "bodies": [
    {"type": "static", "shape": {"type": "plane"}},
    {"type": "static", "shape": {"type": "plane", "normal": [1, 0, 0], "distance": -20}},
    {"type": "static", "shape": {"type": "plane", "normal": [-1, 0, 0], "distance": -20}},
    {"type": "static", "shape": {"type": "plane", "normal": [0, 0, 1], "distance": -20}},
    {"type": "static", "shape": {"type": "plane", "normal": [0, 0, -1], "distance": -20}},
    {"name": "monument", "shape": {"type": "sphere", "radius": 1}, "position": [0, 500, 0],
     "gravity_scale": 0},
    {"name": "gate", "type": "static", "sensor": true, "shape": {"type": "sphere", "radius": 3}},
    {"name": "crate", "shape": {"type": "box", "half_extents": [0.4, 0.4, 0.4]},
     "position": [-12, 0.4, -12], "grid": {"count": [3, 1, 3], "spacing": [12, 0, 12]},
     "contact_events": true},
    {"name": "cart", "shape": {"type": "box", "half_extents": [0.7, 0.3, 1]}, "mass": 4,
     "position": [-6, 0.3, -6], "controller": {"type": "direct", "max_force": 60, "max_impulse": 10},
     "seats": [{"position": [0, 0.8, -0.5]}, {"position": [0, 0.8, 0.5]}]},
    {"name": "link", "shape": {"type": "box", "half_extents": [0.4, 0.1, 0.1]},
     "position": [5, 1, 5], "grid": {"count": [2, 1, 1], "spacing": [1, 0, 0]}}],
  "joints": [{"type": "ball", "a": "link_0", "b": "link_1", "anchor": [5.5, 1, 5],
              "break_force": 400}],
  "prefabs": {"toy": {"shape": {"type": "box", "half_extents": [0.3, 0.2, 0.25]}}},
  "player": {"body": {"shape": {"type": "box", "half_extents": [0.5, 0.5, 0.5]}, "mass": 2},
             "spawn_points": [[-6, 0.5, 3], [6, 0.5, -3], [3, 0.5, -6]],
             "controller": {"type": "direct", "max_force": 30, "max_impulse": 10}}
})";

constexpr std::string_view script = R"(
local function anywhere() return vec(math.random(-15, 15), 3, math.random(-15, 15)) end

local function rock()
  local points = {}
  for i = 1, math.random(8, 120) do
    points[i] = vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):unit() * 0.5
  end
  return { shape = { type = "hull", points = points }, linear_damping = 1, angular_damping = 3 }
end

local function score()
  state.goals = state.goals + 1
  room.set("goals", state.goals)
  room.emit("goal", state.goals)
end

local function change_seat(player)
  local cart = room.body("cart")
  if player.vehicle then
    player:exit()
  elseif not player:drive(cart) then
    player:ride(cart)
  end
end

function on_start()
  state.count, state.goals, state.toys = 0, 0, {}
  room.body("monument"):set_controller({ type = "direct" })
  state.timer = room.every(0.1, "meddle")
end

function meddle()
  state.count = state.count + 1
  room.send("count", state.count)
  room.set("count", state.count)

  local toys, players, roll = state.toys, room.players(), math.random(16)
  local toy = #toys > 0 and toys[math.random(#toys)]
  local player = #players > 0 and players[math.random(#players)]
  if roll >= 15 then
    score()
  elseif roll <= 3 then
    toys[#toys + 1] = room.spawn(roll == 1 and rock() or "toy", { position = anywhere() })
    if #toys > 6 then
      local oldest = table.remove(toys, 1)
      if oldest.exists then oldest:remove() end
    end
  elseif roll >= 12 and player and player.body and player.body.controller == "direct" then
    if roll == 12 and math.random(4) == 1 then player.body:ragdoll() else change_seat(player) end
  elseif roll >= 10 and player and player.body and player.body.ragdolled then
    player.body:get_up()
  elseif not (toy and toy.exists) then
    return
  elseif roll == 4 then
    toy:remove()
  elseif roll == 5 then
    toy:teleport(anywhere())
  elseif roll == 6 then
    toy:set("seen", state.count)
  elseif roll == 7 and player then
    toy:set_owner(player)
  elseif roll == 8 then
    toy:change({ mass = math.random(5) })
  elseif roll == 9 and player then
    player:respawn()
  end
end

function on_tick()
  for _, player in ipairs(room.players()) do
    if player:pressed(0) and player.body then
      local from = player:saw(player.body)
      local hit = room.cast_shape(0.5, from, vec(0, 0, 30), { seen_by = player, ignore = player.body })
      if hit and hit.body.type == "dynamic" then
        hit.body:add_impulse({ 0, 2, 0 }, { point = hit.point_now })
      end
    end
  end
end

function on_message(player, name, data)
  if name == "note" then player:send("echo", data) end
  if name == "award" then score() end
  if name == "calm" then room.cancel(state.timer) end
end
)";

}  // namespace

Scene make_arena(Dice& dice) {
    Scene scene = parse_scene(scene_text).value();
    scene.rules = {"arena.lua", std::string(script)};
    scene.seed = static_cast<std::uint32_t>(dice.bits());
    scene.world.tick_rate = dice.one_of({30.0f, 60.0f, 60.0f});
    scene.world.tiers = {.enabled = dice.chance(0.3), .middle_distance = 8, .far_distance = 16};
    scene.snapshots.rate = dice.one_of({0.0f, 0.0f, 20.0f});
    scene.snapshots.bytes_per_second = dice.one_of({6'000u, 500'000u});
    scene.interest.radius = dice.one_of({12.0f, unlimited});
    scene.reconnect_grace = dice.one_of({2.0f, 30.0f});
    scene.leavers_bodies = dice.one_of({LeaversBodies::remove, LeaversBodies::keep});
    return scene;
}

}  // namespace fulcrum::simulation
