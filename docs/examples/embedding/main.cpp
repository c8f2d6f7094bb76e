// A server with its rules in C++: while anyone plays, a ball drops every second, and each one that
// leaves the table is a point. Usage: ball-rain [PORT [HTTP_PORT [DATA_FOLDER]]]
#include <iostream>

#include <fulcrum/host/server.hpp>
#include <fulcrum/scene/load.hpp>

namespace {

constexpr std::string_view scene_json = R"({
  "kill_plane": -5,
  "quotas": {"bodies": 200},
  "bodies": [{"type": "static", "shape": {"type": "box", "half_extents": [5, 0.5, 5]}}],
  "prefabs": {"ball": {"shape": {"type": "sphere", "radius": 0.3}}},
  "player": {"body": {"shape": {"type": "sphere", "radius": 0.5}}, "spawn_points": [[0, 1, 3]]}
})";

class BallRain final : public fulcrum::Rules {
public:
    fulcrum::Status on_start(fulcrum::Room& room) override {
        const auto timer = room.start_timer(1, {.repeats = true});
        return timer ? fulcrum::Status() : timer.error();
    }

    void on_timer(fulcrum::Room& room, const fulcrum::Timer& /*timer*/) override {
        if (room.players().empty()) return;
        // Past the quota this is refused, and the rain pauses.
        (void)room.spawn(room.scene().prefabs.at("ball"), {.pose = {{0, 4, 0}}, .name = "ball"});
    }

    void on_fall(fulcrum::Room& room, fulcrum::BodyId body) override {
        if (room.body(body)->name != "ball") return;
        room.apply(fulcrum::command::SetRoomProperty{"score", std::to_string(++score_)}).value();
    }

    // A checkpoint holds the world and the timer by itself. The score is ours to keep.
    fulcrum::Result<std::string> save(fulcrum::Room& /*room*/) override {
        return std::to_string(score_);
    }

    fulcrum::Status on_resume(fulcrum::Room& /*room*/, std::string_view saved) override {
        score_ = std::stoi(std::string(saved));
        return {};
    }

private:
    int score_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
    fulcrum::ServerDef def;
    if (argc > 1) def.port = static_cast<std::uint16_t>(std::stoi(argv[1]));
    if (argc > 2) def.http_port = static_cast<std::uint16_t>(std::stoi(argv[2]));
    if (argc > 3) def.data = argv[3];

    // value() throws the error, if there is one.
    const auto scene = std::make_shared<fulcrum::Scene>(fulcrum::parse_scene(scene_json).value());
    fulcrum::Server server = fulcrum::Server::create(def).value();
    server.open_room({.scene = scene, .rules = std::make_shared<BallRain>()}).value();
    server.handle_signals();
    std::cout << "Serving on udp://127.0.0.1:" << server.port() << '\n' << std::flush;
    server.run().value();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
