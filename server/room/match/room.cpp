#include <utility>

#include "room/assemblies/consequences.hpp"
#include "room/gate/sendable.hpp"
#include "room/match/lifecycle.hpp"
#include "room/scripts/scripts.hpp"
#include "room/state/state.hpp"

namespace fulcrum {

using room::find_in;

namespace {

/// Gives the scene's bodies what the world knows nothing of.
Status fit_out(Room& room, const Spawned& ids) {
    const Assembly& contents = room.scene().contents;
    for (std::size_t i = 0; i < ids.bodies.size(); ++i) {
        const SceneBody& body = contents.bodies[i];
        room::Access::state(room).assemblies.add_seats(ids.bodies[i], body);
        if (!body.controller) continue;
        const Result<Made> given =
            room.apply(command::SetController{ids.bodies[i], body.controller});
        if (!given) {
            return Error{"bodies[" + std::to_string(i) + "]." + given.error().field,
                         given.error().cause};
        }
    }
    room::note_placed_prefabs(room, contents, ids);
    return {};
}

}  // namespace

Result<Room> Room::create(RoomDef def) {
    if (!def.scene) return Error{"scene", "is missing"};
    const Scene& scene = *def.scene;
    Result<SceneWorld> built = build_world(scene);
    if (!built) return built.error();
    if (const Status fits = room::check_sendable(scene); !fits) return fits.error();

    if (scene.player) {
        // Found now, rather than when the first player joins.
        const Status valid = validate(scene.player->controller);
        if (!valid) return Error{"player.controller." + valid.error().field, valid.error().cause};
    }

    auto state = std::make_unique<room::State>();
    state->def.scene = def.scene;  // Records look their models up in it.
    state->world = std::move(built->world);
    state->bodies.reserve(built->ids.bodies.size());
    for (std::size_t i = 0; i < built->ids.bodies.size(); ++i) {
        state->add_record(built->ids.bodies[i], scene.contents.bodies[i]);
    }
    state->body_names = room::BodyNames(state->bodies);
    for (std::size_t i = 0; i < built->ids.joints.size(); ++i) {
        state->joint_names.add(built->ids.joints[i], scene.contents.joints[i].name);
    }
    state->max_bodies = built->ids.bodies.size() + scene.quotas.bodies;
    state->max_joints = built->ids.joints.size() + scene.quotas.joints;
    if (!def.rules && scene.rules) def.rules = lua_rules(*scene.rules);
    state->def = std::move(def);

    Room room(std::move(state));
    if (const auto loaded = room::reload_scripts(room, scene.scripts); !loaded)
        return loaded.error();
    if (const Status valid = room::check_scripts_of_scene(*room.state_); !valid)
        return valid.error();
    if (const Status fitted = fit_out(room, built->ids); !fitted) return fitted.error();
    const Status started = room.def().rules ? room.def().rules->on_start(room) : Status{};
    if (started) {
        room::await_paths(room);
        return room;
    }
    if (room.def().on_failed_start) {
        for (const Report& report : room.state_->early_reports) room.def().on_failed_start(report);
    }
    return started.error();
}

Room::Room(std::unique_ptr<room::State> state) : state_(std::move(state)) {}
Room::Room(Room&&) noexcept = default;
Room& Room::operator=(Room&&) noexcept = default;
Room::~Room() = default;

void Room::add_observer(RoomObserver& observer) {
    state_->observers.push_back(&observer);
    for (const Report& report : state_->early_reports) observer.on_report(report);
}

void Room::remove_observer(RoomObserver& observer) {
    std::erase(state_->observers, &observer);
}

const std::string& Room::name() const {
    return state_->def.name;
}

const Scene& Room::scene() const {
    return *state_->def.scene;
}

const World& Room::world() const {
    return state_->world;
}

std::uint64_t Room::tick() const {
    return state_->tick();
}

const RoomCounters& Room::counters() const {
    return state_->counters;
}

const BodyInfo* Room::body(BodyId id) const {
    return state_->find(id);
}

const Control* Room::control(BodyId id) const {
    return find_in(state_->controls, id);
}

const RoomDef& Room::def() const {
    return state_->def;
}

BodyId Room::find_body(std::string_view name) const {
    return state_->body_names.find(state_->bodies, name);
}

JointId Room::find_joint(std::string_view name) const {
    return state_->joint_names.find(world(), name);
}

std::string_view Room::joint_name(JointId id) const {
    return state_->joint_names.name_of(id);
}

}  // namespace fulcrum
