#include <fulcrum/room/storage/room_copy.hpp>

#include <algorithm>

#include "room/state/state.hpp"

namespace fulcrum::storage {

RoomCopy::RoomCopy() : state_(std::make_unique<room::State>()) {}
RoomCopy::RoomCopy(const RoomCopy& other) : state_(std::make_unique<room::State>(*other)) {}
RoomCopy::RoomCopy(RoomCopy&&) noexcept = default;
RoomCopy::~RoomCopy() = default;

RoomCopy::RoomCopy(const Room& room, RoomCopy spare)
    : state_(spare.state_ ? std::move(spare.state_) : std::make_unique<room::State>()) {
    const room::State& from = room::Access::state(room);
    room::State& to = *state_;
    to.def = {.name = from.def.name,
              .scene = from.def.scene,
              .first_tick = from.def.first_tick,
              .seed = from.def.seed,
              .params = from.def.params,
              .game = from.def.game};
    to.world = from.world;
    to.bodies = from.bodies;
    to.controls = from.controls;
    to.players = from.players;
    to.seats = from.seats;
    to.last_player = from.last_player;
    to.revoked_tokens = from.revoked_tokens;
    to.joint_names = from.joint_names;
    to.properties = from.properties;
    to.private_properties = from.private_properties;
    to.visibility = from.visibility;
    to.max_bodies = from.max_bodies;
    to.max_joints = from.max_joints;
    to.timers = from.timers;
    to.last_timer = from.last_timer;
    to.backlog = from.backlog;
    to.assemblies = from.assemblies;
    to.spawned_markers = from.spawned_markers;
    to.match = from.match;
    to.scripts = from.scripts;
}

RoomCopy& RoomCopy::operator=(RoomCopy other) noexcept {
    state_.swap(other.state_);
    return *this;
}

const RoomDef& RoomCopy::def() const {
    return state_->def;
}

const World& RoomCopy::world() const {
    return state_->world;
}

std::size_t RoomCopy::player_count() const {
    return state_->players.size();
}

Properties RoomCopy::properties() const {
    const Properties* own = room::find_in(state_->properties, BodyId{});
    return own ? *own : Properties();
}

bool RoomCopy::has_names_of(const Scene& scene) const {
    std::set<std::string_view> bodies{""}, joints{""};
    for (const BodyInfo& body : state_->bodies) bodies.insert(body.name);
    for (const auto& [name, id] : state_->joint_names.all()) joints.insert(name);
    const auto& prefabs = def().scene->prefabs;
    using std::ranges::all_of;
    return all_of(scene.contents.bodies, [&](auto& body) { return bodies.contains(body.name); }) &&
           all_of(scene.contents.joints, [&](auto& one) { return joints.contains(one.name); }) &&
           all_of(scene.prefabs, [&](auto& prefab) { return prefabs.contains(prefab.first); });
}

void RoomCopy::rename(std::string name) {
    state_->def.name = std::move(name);
}

}  // namespace fulcrum::storage
