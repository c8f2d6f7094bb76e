#include "tests/scripted/games.hpp"

#include <fulcrum/scene/load.hpp>

#include "tests/support/browser.hpp"

namespace fulcrum::test {

Scene movement_example(const std::string& name) {
    return load_scene(FULCRUM_SOURCE "/docs/examples/movement/" + name + "/scene.json").value();
}

Scene alone_in(Scene scene) {
    scene.rules.reset();
    std::erase_if(scene.contents.bodies,
                  [](const SceneBody& body) { return body.def.type != BodyType::static_; });
    return scene;
}

Scene arithmetic_game() {
    return BallGame{R"(
        local x = (math.random() - 0.5) * 10 ^ math.random(-6, 6) + input.x
        local size, near = math.abs(x), x % 2 - 1
        state.values = { math.sin(x), math.cos(x), math.tan(x), math.asin(near), math.acos(near),
          math.atan(x, input.z), math.exp(near * 30), math.log(size), math.log(size, 2),
          math.log(size, 10), size ^ (near * 9), math.sqrt(size), math.fmod(x, 0.7), x // 0.3,
          tonumber(string.format("%.9g", x)), (quat(input.aim, x) * vec(1, 2, 3)):unit().y }
        state.text = string.format("%s %5.2f %x %s", x, near, math.random(0), 0 / 0)
        state.order = ""
        for key in pairs { [body] = 1, [x] = 1, b = 1, a = 1, [true] = 1 } do
          state.order = state.order .. type(key):sub(1, 1)
        end
        local push = vec(state.values[1], state.values[4], state.values[16])
        body:add_force(push * 20 - body.position - body.velocity))"}
        .load()
        .value();
}

std::string BallGame::source() const {
    return top + " return function(body, input, state, dt)\n" + code + "\nend";
}

Result<Scene> BallGame::load() const {
    const std::string json = std::string(rules.empty() ? "{" : R"({"rules": "rules.lua",)") + R"(
        "gravity": [0, 0, 0], "scripts": ["other.lua"],
        "bodies": [{"name": "wall", "type": "static", "position": [0, 0, -21],
                    "shape": {"type": "box", "half_extents": [50, 50, 1]}}],
        "prefabs": {"pellet": {"name": "pellet", "shape": {"type": "sphere", "radius": 0.1}},
                    "pair": {"bodies": [{"shape": {"type": "sphere", "radius": 0.1}},
                                        {"shape": {"type": "sphere", "radius": 0.1},
                                         "position": [0, 1, 0]}]}},
        "player": {"body": {"shape": {"type": "sphere", "radius": 0.5}},
                   "spawn_points": [[0, 0, 0], [4, 0, 0]],
                   "controller": {"type": "script", "file": "move.lua")" +
                             controller_keys + "}}}";
    return parse_scene(json, "scene.json",
                       [&](const std::filesystem::path& path) -> Result<std::string> {
                           if (path == "move.lua") return source();
                           if (path == "rules.lua") return rules;
                           if (path != "other.lua") return no_files(path);
                           return BallGame{"state.other = body.params.n"}.source();
                       });
}

Input any_movement(std::mt19937_64& random) {
    const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    Input input;
    for (int axis = 0; axis < 6; ++axis) input.set_axis(static_cast<Axis>(axis), any());
    for (const std::uint32_t bit : {1U, 1U, button::jump, button::run, button::crouch}) {
        if (random() % 4 == 0) input.buttons |= bit;
    }
    const float yaw = 3 * any();
    input.set_aim(yaw, 1.5f * any());
    return random() % 8 == 0 ? Input{} : input;
}

Outcome play_movement(Scene scene, const Peer& peer, std::uint64_t seed, Duration time,
                      std::ostream* log) {
    Match match(std::move(scene), {.seed = seed});
    std::optional<Browser> browser;
    Match::Seat& seat = log ? browser.emplace(match, peer, log).seat() : match.join(peer);
    const auto draw = [&] {
        if (!browser) return;
        browser->read_socket();
        browser->draw_frame();
        match.network.advance(match.now);
    };
    match.run(2s, draw);
    std::mt19937_64 random(seed);
    return follow(match, seat, match.body_of(seat), time, [&] {
        draw();
        if (random() % 15 != 0) return;
        const Input input = any_movement(random);
        browser ? browser->set_input(input, {}) : seat->set_input(input);
    });
}

}  // namespace fulcrum::test
