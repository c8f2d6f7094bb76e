#include "room/rewind/pose_history.hpp"

#include <algorithm>
#include <utility>

#include <fulcrum/base/visit.hpp>

namespace fulcrum::room {
namespace {

/// As clients draw it: a straight line, and a steady turn.
Pose between(const Pose& a, const Pose& b, double share) {
    const Vec3 turn = rotation_vector(b.rotation * conjugate(a.rotation));
    return {a.position + (b.position - a.position) * share,
            normalize(from_rotation_vector(turn * static_cast<float>(share)) * a.rotation)};
}

Pose pose_of(const BodyState& state) {
    return {state.position, state.rotation};
}

bool is_same(const Pose& a, const Pose& b) {
    return a.position == b.position && a.rotation == b.rotation;
}

}  // namespace

double reach_of(const Shape& shape) {
    const Aabb box = shape_bounds(shape);
    DVec3 corner;
    for (int axis = 0; axis < 3; ++axis) corner[axis] = std::max(-box.min[axis], box.max[axis]);
    return length(corner);
}

Pose PoseHistory::Trail::at(double tick) const {
    if (ring_.empty() || tick >= static_cast<double>(last_)) return newest_;
    if (tick <= static_cast<double>(first_)) return ring_[first_ % ring_.size()];
    const auto before = static_cast<std::uint64_t>(tick);
    return between(ring_[before % ring_.size()], ring_[(before + 1) % ring_.size()],
                   tick - static_cast<double>(before));
}

const Shape* PoseHistory::Trail::former_shape_at(double tick) const {
    for (const auto& [until, shape] : former_shapes_) {
        if (tick < static_cast<double>(until)) return &shape;
    }
    return nullptr;
}

void PoseHistory::start(const World& world, std::uint64_t tick, double ticks) {
    length_ = static_cast<std::size_t>(std::ceil(ticks)) + 1;
    for (const BodyId body : world.bodies()) begin_trail(world, body, tick);
}

void PoseHistory::begin_trail(const World& world, BodyId body, std::uint64_t tick) {
    if (body.index >= trails_.size()) trails_.resize(body.index + 1);
    Trail& trail = trails_[body.index];
    trail.body_ = body;
    trail.newest_ = pose_of(world.state(body).value());
    trail.first_ = trail.last_ = tick;
    trail.ring_.clear();
    trail.former_shapes_.clear();
    trail.strides_ = false;
}

void PoseHistory::record(const World& world, std::uint64_t tick) {
    for (const BodyId body : world.changed_bodies()) {
        const BodyState state = world.state(body).value();
        Trail& trail = trails_[body.index];
        if (!is_same(pose_of(state), trail.newest_)) {
            extend(world, trail, pose_of(state),
                   std::max(tick - state.ticks_behind, trail.last_ + 1));
        }
        trail.strides_ = state.tier != Tier::near && !state.asleep;
    }
    std::erase_if(moving_, [&](std::uint32_t index) {
        Trail& trail = trails_[index];
        std::erase_if(trail.former_shapes_,
                      [&](const auto& former) { return former.first + length_ <= tick; });
        trail.listed_ = trail.last_ + length_ > tick || !trail.former_shapes_.empty();
        if (!trail.listed_) trail.ring_ = std::vector<Pose>();
        return !trail.listed_;
    });
}

void PoseHistory::note_former_shape(const World& world, BodyId body, std::uint64_t tick,
                                    const Shape& shape) {
    if (!started()) return;
    Trail& trail = trails_[body.index];
    open_ring(world, trail);
    trail.former_shapes_.emplace_back(tick, shape);
}

void PoseHistory::open_ring(const World& world, Trail& trail) {
    if (!trail.ring_.empty()) return;
    trail.ring_.assign(length_, trail.newest_);
    trail.reach_ = reach_of(world.body_def(trail.body_)->shape);
    if (!std::exchange(trail.listed_, true)) moving_.push_back(trail.body_.index);
}

void PoseHistory::extend(const World& world, Trail& trail, const Pose& pose, std::uint64_t tick) {
    open_ring(world, trail);
    if (tick - trail.first_ >= length_) trail.first_ = tick + 1 - length_;
    const auto gap = static_cast<double>(tick - trail.last_);
    for (std::uint64_t skipped = std::max(trail.last_ + 1, trail.first_); skipped < tick;
         ++skipped) {
        const double share = static_cast<double>(skipped - trail.last_) / gap;
        trail.ring_[skipped % length_] =
            trail.strides_ ? between(trail.newest_, pose, share) : trail.newest_;
    }
    trail.ring_[tick % length_] = trail.newest_ = pose;
    trail.last_ = tick;
}

void PoseHistory::follow(const World& world, std::uint64_t tick, const Effect& effect) {
    if (!started()) return;
    // A body that has only been turned or reshaped was still seen where its trail says.
    const auto place = [&](BodyId body, const DVec3& position) {
        constexpr double rounding = 1e-4;  // m
        if (length(position - trails_[body.index].newest_.position) > rounding) {
            begin_trail(world, body, tick);
        }
    };
    visit_cases(
        effect, [&](const effect::BodyAdded& e) { begin_trail(world, e.body, tick); },
        [&](const Teleported& e) { place(e.body, world.state(e.body).value().position); },
        [&](const effect::BodyRemoved& e) { trails_[e.body.index].ring_.clear(); },
        [&](const effect::BodyRedefined& e) {
            trails_[e.body.index].reach_ = reach_of(e.def.shape);
            place(e.body, e.def.position);
        },
        Ignore<effect::ControllerChanged, effect::Pushed, effect::Blasted, effect::KinematicMoved,
               effect::JointAdded, effect::JointRedefined, effect::JointRemoved, OwnerChanged,
               effect::Announced>());
}

const PoseHistory::Trail* PoseHistory::find(BodyId body) const {
    if (body.index >= trails_.size()) return nullptr;
    const Trail& trail = trails_[body.index];
    return trail.body_ == body && !trail.ring_.empty() ? &trail : nullptr;
}

}  // namespace fulcrum::room
