#include "tests/fuzz/sample.hpp"

#include <cstdlib>

#include <fulcrum/scene/load.hpp>

#include "tests/fuzz/target.hpp"

namespace fulcrum::fuzz {
namespace {

constexpr std::uint32_t most_bodies_to_step = 100;

constexpr std::string_view scene_text = R"({
"kill_plane": -9, "interest": {"radius": 50}, "tiers": {"far_period": 4}, "extras": {"a": [1]},
"quotas": {"instructions": 20000, "bodies": 50, "joints": 50},
"bodies": [
 {"type": "static", "shape": {"type": "plane", "distance": -1}},
 {"type": "static", "shape": {"type": "height_field", "heights": [[0, 0], [0, 0.1]], "spacing": 4}},
 {"type": "kinematic", "name": "lift", "velocity": [0, 1, 0], "position": [3, 0, 0], "shape":
  {"type": "mesh", "vertices": [[0, 0, 0], [0, 0, 1], [1, 0, 0]], "triangles": [[0, 1, 2]]}},
 {"name": "a", "position": [0, 0.5, 0], "contact_events": true, "ccd": true, "extras": 1, "shape":
  {"type": "hull", "points": [[0, -0.5, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}},
 {"name": "b", "position": [3, 0.5, 0], "mass": 2, "inertia": [1, 2, 2], "shape":
  {"type": "compound", "children": [
   {"shape": {"type": "capsule", "radius": 0.3, "half_height": 0.2}, "friction": 0.1},
   {"shape": {"type": "cylinder", "radius": 0.3, "half_height": 0.2}, "position": [1, 0, 0]}]}},
 {"name": "c", "sensor": true, "type": "static", "shape": {"type": "sphere", "radius": 2}}],
"joints": [
 {"name": "j", "type": "hinge", "a": "a", "b": "b", "anchor": [2, 1, 0], "axis": [0, 1, 0],
  "limits": [-1, 1], "motor": {"speed": 1, "max_torque": 5}},
 {"type": "distance", "b": "a", "anchor_a": [0, 3, 0], "anchor_b": [0, 1, 0], "break_force": 1}],
"prefabs": {"ball": {"shape": {"type": "sphere", "radius": 0.2}}},
"player": {"body": {"shape": {"type": "box", "half_extents": [0.4, 0.4, 0.8]}},
 "spawn_points": [[-1, 0.5, 0]], "controller": {"type": ")";

constexpr std::string_view script = R"(
function on_start()
  state.seen = {room.body("a"), room.joint("j"), vec(1, 2, 3), 0.5, name = "\xff"}
  room.set("score", {1, 2})
  room.every(0.05, "again", {n = 1})
end
function again(data)
  if state.ball and state.ball.exists then state.ball:remove() end
  state.ball = room.spawn("ball", {position = {-1, 2, data.n}})
  state.ball:set("n", ("%d %s"):format(data.n, ("ab"):gsub("%a+", "%0.")))
  room.body("b"):add_impulse({0, 1, 0})
end
function on_tick()
  for _, player in ipairs(room.players()) do
    if player.body then room.cast_ray(player:saw(player.body), vec(9, 0, 0), {seen_by = player}) end
  end
end
function on_message(player, name, data) room.send(name, data) end
)";

constexpr std::string_view movement_script = R"(local UP = vec(0, 1, 0)
return function(body, input, state, dt)
  body:drive{speed = body.params.speed * math.random() ^ 0.5}
  local hit = room.cast_ray(body.position, UP * -9) or room.cast_shape(0.2, UP, input.aim, {})
  state.seen = {hit and hit.body, #room.overlap(3, UP), body.rotation, [0.5] = ("%q"):format(dt)}
  for _, contact in pairs(body:contacts()) do contact.body:add_force(UP, {point = contact.point}) end
  if input:held(0) or room.tick < 2 then
    body:spawn("ball", {position = body.position + UP * 2, lifetime = 0.05, remove_on_contact = true})
    body:effect("shot", state.seen)
  end
end)";

template <class Steppable>
void step_and_check(Steppable& steppable, const World& world) {
    for (int n = 0; n < 4 && world.stats().bodies <= most_bodies_to_step; ++n) {
        steppable.step();
        require_finite(world);
    }
}

}  // namespace

std::string sample_json(std::string_view controller) {
    return std::string(scene_text).append(controller).append("\"}}}");
}

std::string_view sample_script() {
    return script;
}

Scene sample_scene(std::string_view controller) {
    Scene scene = parse_scene(sample_json(controller)).value();
    scene.rules = {"rules.lua", std::string(script)};
    return scene;
}

std::string_view sample_movement() {
    return movement_script;
}

Scene scripted_scene(std::string_view source) {
    static const Scene walker = sample_scene("character");
    Scene scene = walker;
    scene.scripts = {{"move.lua", {}, std::string(source)}};
    scene.player->controller = ScriptDef{"move.lua", CharacterDef{}, R"({"speed": 3})"};
    return scene;
}

Room open_room(Scene scene) {
    return Room::create({.scene = std::make_shared<Scene>(std::move(scene))}).value();
}

bool asks_for_a_crowd(std::string_view text) {
    double bodies = 0;
    for (std::size_t at = 0; (at = text.find("\"count\"", at)) != std::string_view::npos; ++at) {
        const std::string list(text.substr(at, text.find(']', at) - at));
        double product = 1;
        for (std::size_t i = 0; (i = list.find_first_of("[,", i)) != std::string::npos;) {
            product *= std::strtod(list.c_str() + ++i, nullptr);
        }
        // One that is past the limit must be refused at once.
        if (product <= 2e6) bodies += product;
    }
    return bodies > 1000;
}

void require_finite(const World& world) {
    for (const BodyId id : world.changed_bodies()) {
        const BodyState state = world.state(id).value_or(BodyState{});  // It may be gone by now.
        require(is_finite(state.position) && is_finite(state.rotation) &&
                is_finite(state.velocity) && is_finite(state.angular_velocity));
    }
}

void exercise(World& world) {
    step_and_check(world, world);
}

void exercise(Room& room) {
    step_and_check(room, room.world());
}

}  // namespace fulcrum::fuzz
