#include "tests/room/storage/matches.hpp"

#include <sstream>

#include <fulcrum/scene/load.hpp>

namespace fulcrum::test {
namespace {

std::ostream& operator<<(std::ostream& out, BodyId id) {
    return out << id.index << '.' << id.generation;
}

std::ostream& operator<<(std::ostream& out, const Properties& properties) {
    for (const auto& [key, value] : properties) out << ' ' << key << '=' << value;
    return out;
}

std::multimap<std::string, DVec3> places_in(const Room& room) {
    std::multimap<std::string, DVec3> places;
    for (const BodyId id : room.world().bodies()) {
        places.emplace(room.body(id)->name, room.world().state(id)->position);
    }
    return places;
}

}  // namespace

Scene game(const std::string& name) {
    const std::string folder = name == "workshop" ? "/tests/room/storage/" : "/server/games/";
    // By a relative path, since a checkpoint keeps it.
    const auto files = [&](const std::filesystem::path& path) {
        return read_file(FULCRUM_SOURCE + folder + path.string());
    };
    return load_scene(name + "/scene.json", files).value();
}

Room open_room(Scene scene) {
    return Room::create({.name = "arena",
                         .scene = std::make_shared<Scene>(std::move(scene)),
                         .first_tick = 1000,
                         .seed = 77})
        .value();
}

void Crowd::play(Room& room, int ticks) {
    while (ticks-- > 0) {
        come_and_go(room);
        for (const auto& [id, player] : room.players()) {
            if (player.connected && one_in(4)) give_input(room, player);
        }
        room.step();
    }
}

void Crowd::come_and_go(Room& room) {
    if (room.players().size() < 4 || one_in(30)) {
        const std::string number = std::to_string(random_() % 8);
        const Role role = number == "7" ? Role::spectator : Role::player;
        room.join({"account-" + number, "Player " + number, role, false, ++tokens_}).value();
    }
    const auto& players = room.players();
    const PlayerId someone = std::next(players.begin(), std::ssize(players) / 2)->first;
    if (room.tick() % 23 == 0) {
        const auto scope = static_cast<PropertyScope>(room.tick() % 4);
        const std::string tick = std::to_string(room.tick());
        room.apply(command::SetPlayerProperty{someone, "seen", tick, {scope}}).value();
    }
    if (one_in(60)) room.disconnect(someone);
    if (one_in(150)) room.kick(someone, "out");
}

void Crowd::give_input(Room& room, const Player& player) {
    Input input{.force = {20 * signed_unit(), 0, 20 * signed_unit()}};
    input.set_axis(Axis::x, signed_unit());
    input.set_axis(Axis::z, signed_unit());
    input.buttons = (one_in(3) ? 1 : 0) | (one_in(5) ? button::jump : 0);
    InputBatch batch{.number = static_cast<std::uint16_t>(player.receipt.batch + 1),
                     .tick = room.tick() + 1,
                     .held = {{room.tick() + 1, {}, input}}};
    if (one_in(3)) {
        batch.pushes = {{.number = static_cast<std::uint16_t>(player.receipt.last_push + 1),
                         .tick = room.tick() + 20,
                         .push = {{signed_unit(), 1, 0}, ForceMode::impulse}}};
    }
    room.receive(player.id, batch);
}

RecordingFile::RecordingFile(Room& room)
    : file(storage::encode(storage::opening_of(room), storage::FileKind::recording).value()),
      part_ends{file.size()},
      recorder_(room, [this](Result<Bytes> stretch) {
          append(file, storage::pack(stretch.value()));
          part_ends.push_back(file.size());
      }) {}

const Bytes& RecordingFile::finish() {
    recorder_.finish("the match is over");
    return file;
}

Bytes save(Room& room) {
    return storage::encode(storage::take_checkpoint(room).value()).value();
}

Room restore(const Bytes& file) {
    return storage::restore_room(storage::decode_checkpoint(file).value()).value();
}

std::string describe(Room& room) {
    std::ostringstream out;
    out << room.name() << ", tick " << room.tick() << ", hash " << room.world().hash()
        << room.properties() << "\nrules " << room.save_rules().value() << '\n';
    for (const BodyId id : room.world().bodies()) {
        const BodyInfo& body = *room.body(id);
        out << "body " << id << ' ' << body.name << ' ' << room.find_body(body.name) << ' '
            << body.extras << " of " << body.owner << ' ' << body.always_relevant
            << room.properties(id);
        if (const Control* control = room.control(id)) {
            out << ' ' << control->controller.type() << ' ' << control->input.force.x << ' '
                << control->pushes.size();
            for (const float number : control->controller.state()) out << ' ' << number;
        }
        out << '\n';
    }
    for (const JointId id : room.world().joints()) {
        out << "joint " << id.index << '.' << id.generation << ' ' << room.joint_name(id) << ' '
            << room.find_joint(room.joint_name(id)).index << '\n';
    }
    for (const auto& [id, player] : room.players()) {
        const Identity& who = player.identity;
        out << "player " << id << ' ' << who.subject << ' ' << who.name << ' ' << who.token_id
            << ' ' << who.plays() << ' ' << player.connected << ' ' << player.input.buttons << ' '
            << player.previous_buttons << ' ' << player.receipt.last_push;
        for (const BodyId body : player.bodies) out << ' ' << body;
        out << '\n';
    }
    for (const auto& [id, timer] : room.timers()) {
        out << "timer " << id << ' ' << timer.handler << ' ' << timer.data << ' ' << timer.repeats
            << ' ' << timer.delay << ' ' << timer.due << '\n';
    }
    out << "revoked";
    for (std::uint64_t token = 1; token < 100; ++token) {
        if (room.is_revoked(token)) out << ' ' << token;
    }
    return out.str();
}

double farthest_apart(const Room& a, const Room& b) {
    const auto ours = places_in(a), theirs = places_in(b);
    if (ours.size() != theirs.size()) return INFINITY;
    double farthest = 0;
    for (const auto& [name, place] : ours) {
        double nearest = INFINITY;
        for (auto [other, end] = theirs.equal_range(name); other != end; ++other) {
            nearest = std::min(nearest, length(other->second - place));
        }
        farthest = std::max(farthest, nearest);
    }
    return farthest;
}

std::string difference_in(const Bytes& file) {
    storage::Recording recording = storage::Recording::open(file).value();
    const std::optional<storage::Difference> difference = storage::verify(recording).value();
    return difference ? std::to_string(difference->tick) + ": " + difference->cause : "";
}

}  // namespace fulcrum::test
