#include "tests/simulation/referee.hpp"

#include "tests/simulation/arena.hpp"
#include "tests/simulation/bot.hpp"
#include "tests/simulation/failure.hpp"

namespace fulcrum::simulation {

Referee::Referee(Room& room, const std::set<Edge>& made) : room_(room), made_(made) {
    room.add_observer(*this);
}

void Referee::check() const {
    require(failure_.empty(), failure_);
    const World& world = room_.world();
    for (const BodyId id : world.changed_bodies()) {
        const BodyState state = world.state(id).value_or(BodyState{});  // It may be gone by now.
        require(is_finite(state.position) && is_finite(state.rotation) &&
                    is_finite(state.velocity) && is_finite(state.angular_velocity),
                "a body's state is not finite");
    }
    require(world.state(room_.find_body("monument")).value().position == monument_position,
            "a body that is no one's has been moved");
    require(room_.timers().size() <= 1, "timers pile up");
    require(room_.counters().refused(Refusal::malformed) == 0, "a message came damaged");
    require(room_.counters().refused(Refusal::overflow) == 0, "one of the room's queues is full");
}

void Referee::before_step() {
    for (const auto& [id, player] : room_.players()) {
        const std::uint32_t changed = player.input.buttons ^ player.previous_buttons;
        for (unsigned button = Bot::first_numbered_button; button < 32; ++button) {
            if ((changed >> button & 1U) == 0) continue;
            const Edge edge{static_cast<unsigned>(std::stoul(player.identity.name)), button,
                            (player.input.buttons >> button & 1U) != 0};
            if (!made_.contains(edge))
                failure_ = edge.down ? "a press was invented" : "a release was invented";
            host::JsonObject data;
            data.add("player", id).add("bot", edge.bot).add("button", button);
            room_.report({.name = "edge", .text = data.add("down", edge.down ? 1 : 0).json().text});
        }
    }
}

void Referee::on_command(const AppliedCommand& applied) {
    const auto* hold = std::get_if<command::Hold>(&applied.command);
    const auto* request = std::get_if<command::Request>(&applied.command);
    if (!hold && !request) {
        if (applied.author != no_player) failure_ = "a player gave one of the server's commands";
        return;
    }
    // The signature is the client's own, so this does not rest on whom the room takes it to be.
    const float signature = hold ? hold->input.torque.x : request->push.vector.z;
    const Player* owner = room_.player(room_.body(hold ? hold->body : request->body)->owner);
    if (signature != 0 && !(owner && signature == Bot::signature_of(owner->identity.name))) {
        failure_ = "a player moved a body that is not theirs";
    }
    if (request && !pushes_.emplace(applied.author, request->push.vector.x).second) {
        failure_ = "a push acted twice";
    }
}

void Referee::on_message_from(PlayerId sender, const CustomMessage& message) {
    if (sender == no_player) return;
    const Note note = Note::read(message.data);
    // After a restart, a client goes on with what an earlier process had not confirmed. That none
    // is
    // missing from the start of a connection, the bot sees from the answers.
    if (note.number != notes_.try_emplace(note.session, note.number).first->second++) {
        failure_ = "a client's message was lost, doubled or overtaken";
    }
}

void Referee::on_report(const Report& report) {
    if (report.kind == Report::Kind::error) failure_ = report.text;
}

}  // namespace fulcrum::simulation
