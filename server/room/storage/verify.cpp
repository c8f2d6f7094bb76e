#include <sstream>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/room/storage/replay.hpp>

#include "room/state/state.hpp"
#include "room/storage/recorded_players.hpp"

namespace fulcrum::storage {
namespace {

using Cause = std::optional<std::string>;

Cause repeat(Room& room, const RecordedCommand& recorded) {
    const Result<Made> made = room.apply(recorded.command, recorded.author);
    if (!made) return "a recorded command is refused: " + made.error().message();
    if (made->body == recorded.made.body && made->joint == recorded.made.joint) return {};
    return "a new body or joint has another id than was recorded";
}

/// Names the first body that is off by more than the recording's rounding.
Cause find_differing_body(const Room& room, const RecordedStep& step) {
    const std::vector<BodyInfo>& bodies = room::Access::state(room).bodies;
    for (const auto& [index, asleep, pose] : step.poses) {
        const std::optional<BodyState> state =
            room.world().state(index < bodies.size() ? bodies[index].id : BodyId{});
        if (!state) return "body " + std::to_string(index) + " does not exist";
        const double distance = length(state->position - pose.position);
        const Quat &a = state->rotation, &b = pose.rotation;
        const float turn = std::max(
            {std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z), std::abs(a.w - b.w)});
        const bool moved = distance * step.steps.per_metre > 1;
        const bool turned = turn * static_cast<float>(step.steps.per_rotation) > 1;
        if (!moved && !turned && state->asleep == asleep) continue;

        std::ostringstream cause;
        cause.precision(2);
        cause << "body " << index;
        if (const std::string& name = bodies[index].name; !name.empty()) {
            cause << " (" << printable(name, 64) << ')';
        }
        if (moved) {
            cause << " is " << distance << " m from where it was recorded";
        } else {
            cause << (turned ? " is turned otherwise than was recorded"
                             : " fell asleep or woke at another tick");
        }
        return cause.str();
    }
    return {};
}

Cause compare(const Room& room, const RecordedStep& step) {
    if (Cause differing = find_differing_body(room, step)) return differing;
    if (room.world().tick_hash() == step.hash) return {};
    return "its hash is not the recorded one, though no pose is off by more than its rounding";
}

}  // namespace

Result<std::optional<Difference>> verify(Recording& recording, const StepOptions& options) {
    if (const std::uint32_t revision = recording.opening().revision; revision != engine_revision) {
        return Error{"", "was recorded by engine revision " + std::to_string(revision) +
                             ", and this is " + std::to_string(engine_revision) +
                             ", which can play it but not simulate it again"};
    }
    Result<Room> opened = open_replay_room(recording.opening());
    if (!opened) return opened.error();
    Room& room = opened.value();
    RecordedPlayers players;
    while (const Entry* entry = recording.next()) {
        const std::uint64_t tick = room.tick() + 1;
        Cause cause;
        if (const auto* step = std::get_if<RecordedStep>(entry)) {
            players.clear_leavers(room);
            room.step(options);
            cause = compare(room, *step);
        } else if (const auto* command = std::get_if<RecordedCommand>(entry)) {
            cause = repeat(room, *command);
        } else {
            players.follow(room, *entry);
        }
        if (cause) return std::optional(Difference{tick, *std::move(cause)});
    }
    return std::optional<Difference>();
}

}  // namespace fulcrum::storage
