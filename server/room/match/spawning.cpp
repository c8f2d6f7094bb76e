// What a game's rules need of their room.
#include <algorithm>
#include <utility>

#include "room/limits.hpp"
#include "room/state/state.hpp"
#include "scene/placing.hpp"

namespace fulcrum {
namespace {

using room::find_in;

Status add_assembly(Room& room, const Assembly& assembly, const SpawnOptions& options,
                    Spawned& ids) {
    for (const SceneBody& body : assembly.bodies) {
        command::Spawn spawn{body, options.owner};
        BodyDef& def = spawn.body.def = scene::placed(body.def, options.pose);
        if (def.type != BodyType::static_) def.velocity += options.velocity;
        if (ids.bodies.empty()) {
            if (!options.name.empty()) spawn.body.name = options.name;
            def.angular_velocity += options.angular_velocity;
            def.important = def.important || options.controller.has_value();
            spawn.controller = options.controller;
        }
        const Result<Made> made = room.apply(std::move(spawn));
        if (!made) return made.error();
        ids.bodies.push_back(made->body);
    }
    for (const SceneJoint& joint : assembly.joints) {
        const Result<JointDef> def = scene::placed(joint, room.world(), ids, options.pose);
        if (!def) return def.error();
        const Result<Made> made = room.apply(command::AddJoint{def.value(), joint.name});
        if (!made) return made.error();
        ids.joints.push_back(made->joint);
    }
    return {};
}

bool lasts(const Room& room, const room::SpawnedMarkers& spawned) {
    return std::ranges::any_of(spawned.bodies, [&](BodyId id) { return room.body(id) != nullptr; });
}

void place_markers(Room& room, room::SpawnedMarkers spawned, const Pose& pose) {
    auto& all = room::Access::state(room).spawned_markers;
    if (all.size() == all.capacity()) {
        std::erase_if(all, [&](const auto& old) { return !lasts(room, old); });
        all.reserve(2 * all.size());
    }
    for (Marker& marker : spawned.markers) marker.pose = scene::transformed(pose, marker.pose);
    all.push_back(std::move(spawned));
}

}  // namespace

Result<Spawned> Room::spawn(const Assembly& assembly, const SpawnOptions& options) {
    Spawned ids;
    const Status added = add_assembly(*this, assembly, options, ids);
    if (added && !assembly.markers.empty()) {
        place_markers(*this, {ids.bodies, assembly.markers}, options.pose);
    }
    if (added) return ids;
    for (const BodyId id : ids.bodies) (void)apply(command::Remove{id});
    return added.error();
}

Result<TimerId> Room::start_timer(float seconds, Timer timer) {
    if (!(seconds >= 0 && seconds <= room::max_timer_delay)) {
        return Error{"seconds", "must be from 0 to 10,000,000"};
    }
    if (impl_->timers.size() >= room::max_timers) {
        return Error{"", "a room may have at most " + std::to_string(room::max_timers) + " timers"};
    }
    if (timer.handler.size() + timer.data.size() > room::max_timer_bytes) {
        return Error{"data",
                     "must hold at most " + std::to_string(room::max_timer_bytes) + " bytes"};
    }
    const double ticks = std::round(double{seconds} * world().def().tick_rate);
    timer.id = ++impl_->last_timer;
    timer.delay = static_cast<std::uint64_t>(std::max(ticks, 1.0));
    timer.due = tick() + timer.delay;
    impl_->timer_queue.emplace(timer.due, timer.id);
    impl_->timers.emplace(timer.id, std::move(timer));
    return impl_->last_timer;
}

void Room::cancel_timer(TimerId id) {
    if (const auto timer = impl_->timers.extract(id)) {
        impl_->timer_queue.erase({timer.mapped().due, id});
    }
}

void Room::report(Report report) {
    report.tick = tick();
    for (RoomObserver* observer : impl_->observers) observer->on_report(report);
    if (impl_->has_stepped) return;
    const bool unheard_event = report.kind == Report::Kind::event && impl_->observers.empty();
    if (unheard_event || impl_->early_reports.size() < room::max_early_reports) {
        impl_->early_reports.push_back(std::move(report));
    }
}

Result<std::string> Room::save_rules() {
    return impl_->def.rules ? impl_->def.rules->save(*this) : std::string();
}

Status Room::replace_rules(std::shared_ptr<Rules> rules) {
    if (!rules) return Error{"rules", "are missing"};
    Result<std::string> saved = save_rules();
    const std::string lost = saved ? "" : saved.error().message();
    if (!saved) saved = impl_->def.rules->salvage(*this);
    if (!saved) return saved.error();
    Status taken_up =
        impl_->def.rules ? rules->on_resume(*this, saved.value()) : rules->on_start(*this);
    if (!taken_up) return taken_up;
    impl_->def.rules = std::move(rules);
    if (!lost.empty()) report({Report::Kind::error, {}, lost + "; the reload left all such out"});
    return taken_up;
}

const RoomDef& Room::def() const {
    return impl_->def;
}

const std::map<TimerId, Timer>& Room::timers() const {
    return impl_->timers;
}

std::vector<const Marker*> Room::markers() const {
    std::vector<const Marker*> all;
    for (const Marker& marker : scene().contents.markers) all.push_back(&marker);
    for (const room::SpawnedMarkers& spawned : impl_->spawned_markers) {
        if (!lasts(*this, spawned)) continue;
        for (const Marker& marker : spawned.markers) all.push_back(&marker);
    }
    return all;
}

const Properties& Room::properties(BodyId body) const {
    static const Properties none;
    const Properties* found = find_in(impl_->properties, body);
    return found ? *found : none;
}

BodyId Room::find_body(std::string_view name) const {
    return impl_->body_names.find(impl_->bodies, name);
}

JointId Room::find_joint(std::string_view name) const {
    // A joint can go without a command, so its name stays listed until its index is used again.
    for (auto next = impl_->joint_names.lower_bound({std::string(name), {}});
         next != impl_->joint_names.end() && next->first == name; ++next) {
        if (world().joint_def(next->second)) return next->second;
    }
    return {};
}

std::string_view Room::joint_name(JointId id) const {
    const auto& joints = impl_->joints;
    if (id.index >= joints.size() || joints[id.index].second != id) return {};
    return joints[id.index].first;
}

}  // namespace fulcrum
