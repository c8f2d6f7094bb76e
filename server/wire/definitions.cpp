#include <fulcrum/wire/definitions.hpp>

#include <algorithm>
#include <cmath>

namespace fulcrum::wire {
namespace {

/// The builder takes -0 for a default of 0 and leaves it out, unless it is told to write all.
class KeepSigns {
public:
    KeepSigns(Builder& out, std::initializer_list<float> values) : out_(out) {
        out_.ForceDefaults(std::ranges::any_of(values, [](float v) { return std::signbit(v); }));
    }
    KeepSigns(const KeepSigns&) = delete;
    KeepSigns& operator=(const KeepSigns&) = delete;
    ~KeepSigns() { out_.ForceDefaults(false); }

private:
    Builder& out_;
};

std::uint8_t write_locks(AxisLocks locks) {
    return (locks.x ? 1 : 0) | (locks.y ? 2 : 0) | (locks.z ? 4 : 0);
}

AxisLocks read_locks(std::uint8_t bits) {
    return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
}

Offset<fb::JointAxis> write_axis(Builder& out, const JointAxis& axis) {
    const auto& [limits, motor, spring] = axis;
    return fb::CreateJointAxis(
        out, unless(fb::Limits(limits.min, limits.max), fb::Limits(-unlimited, unlimited)),
        unless(fb::Motor(motor.speed, motor.max_force), fb::Motor()),
        unless(fb::Spring(spring.stiffness, spring.damping, spring.target), fb::Spring()));
}

JointAxis read_axis(const fb::JointAxis* in) {
    JointAxis axis;
    if (in == nullptr) return axis;
    if (const auto* limits = in->limits()) axis.limits = {limits->min(), limits->max()};
    if (const auto* motor = in->motor()) axis.motor = {motor->speed(), motor->max_force()};
    if (const auto* s = in->spring()) axis.spring = {s->stiffness(), s->damping(), s->target()};
    return axis;
}

auto write_kind(Builder& out, const BallJoint& joint) {
    const auto twist = write_axis(out, joint.twist);
    return fb::CreateBallJoint(out, twist, write_axis(out, joint.swing));
}
auto write_kind(Builder& out, const HingeJoint& joint) {
    return fb::CreateHingeJoint(out, write_axis(out, joint.angle));
}
auto write_kind(Builder& out, const SliderJoint& joint) {
    return fb::CreateSliderJoint(out, write_axis(out, joint.travel));
}
auto write_kind(Builder& out, const FixedJoint& /*joint*/) {
    return fb::CreateFixedJoint(out);
}
auto write_kind(Builder& out, const DistanceJoint& joint) {
    return fb::CreateDistanceJoint(out, write_axis(out, joint.length));
}
auto write_kind(Builder& out, const SixAxisJoint& joint) {
    const auto write_three = [&](const std::array<JointAxis, 3>& axes) {
        const std::array tables{write_axis(out, axes[0]), write_axis(out, axes[1]),
                                write_axis(out, axes[2])};
        return out.CreateVector(tables.data(), tables.size());
    };
    const auto linear = write_three(joint.linear);
    return fb::CreateSixAxisJoint(out, linear, write_three(joint.angular));
}

template <class Table>
std::pair<fb::JointKind, Offset<void>> as_kind(Offset<Table> table) {
    // By value: the generated constant has no definition for a reference to bind to.
    constexpr fb::JointKind kind = fb::JointKindTraits<Table>::enum_value;
    return {kind, table.Union()};
}

Result<JointKind> read_six_axes(const fb::SixAxisJoint& in) {
    if (in.linear()->size() != 3 || in.angular()->size() != 3) {
        return Error{"joint", "must have three linear and three angular axes"};
    }
    SixAxisJoint joint;
    for (unsigned i = 0; i < 3; ++i) {
        joint.linear[i] = read_axis(in.linear()->Get(i));
        joint.angular[i] = read_axis(in.angular()->Get(i));
    }
    return JointKind(joint);
}

Result<JointKind> read_kind(const fb::JointDef& in) {
    if (const auto* j = in.kind_as_BallJoint()) {
        return JointKind(BallJoint{read_axis(j->twist()), read_axis(j->swing())});
    }
    if (const auto* j = in.kind_as_HingeJoint())
        return JointKind(HingeJoint{read_axis(j->angle())});
    if (const auto* j = in.kind_as_SliderJoint()) {
        return JointKind(SliderJoint{read_axis(j->travel())});
    }
    if (in.kind_as_FixedJoint() != nullptr) return JointKind(FixedJoint{});
    if (const auto* j = in.kind_as_DistanceJoint()) {
        return JointKind(DistanceJoint{read_axis(j->length())});
    }
    if (const auto* j = in.kind_as_SixAxisJoint()) return read_six_axes(*j);
    return Error{"joint", "is of an unknown type"};
}

}  // namespace

Offset<fb::WorldDef> write(Builder& out, const WorldDef& def) {
    const TierDef& tiers = def.tiers;
    return fb::CreateWorldDef(out, def.tick_rate, field(def.gravity), def.contact_events,
                              tiers.enabled, tiers.middle_distance, tiers.far_distance,
                              tiers.middle_period, tiers.far_period);
}

WorldDef read(const fb::WorldDef& in) {
    return {
        in.tick_rate(),
        read(in.gravity()),
        in.contact_events(),
        {in.tiers(), in.middle_distance(), in.far_distance(), in.middle_period(), in.far_period()}};
}

Offset<fb::BodyDef> write(Builder& out, const BodyDef& def, std::uint64_t shape) {
    const KeepSigns keep(out, {def.restitution, def.linear_damping, def.angular_damping});
    const Inertia inertia = def.inertia.value_or(Inertia{});
    return fb::CreateBodyDef(
        out, static_cast<fb::BodyType>(def.type), shape, exact_field(def.position),
        exact_field(def.rotation), exact_field(def.velocity), exact_field(def.angular_velocity),
        def.mass,
        Field(fb::Inertia(write(inertia.moments), write(inertia.rotation)),
              def.inertia.has_value()),
        Field(write(def.centre_of_mass.value_or(Vec3{})), def.centre_of_mass.has_value()),
        def.friction, def.restitution, static_cast<fb::Combine>(def.restitution_combine),
        Field(fb::Filter(def.filter.layers, def.filter.mask), def.filter != Filter{}),
        def.linear_damping, def.angular_damping, def.max_angular_speed, def.gravity_scale,
        write_locks(def.lock_position), write_locks(def.lock_rotation), exact_field(def.force),
        exact_field(def.torque), def.min_substeps, def.can_sleep, def.asleep, def.ccd, def.sensor,
        def.contact_events, def.important, static_cast<fb::Tiering>(def.tiering),
        static_cast<fb::Combine>(def.friction_combine));
}

Result<BodyDef> read(const fb::BodyDef& in, Shape shape) {
    if (in.type() > fb::BodyType::MAX) return Error{"type", "is unknown"};
    if (in.tiering() > fb::Tiering::MAX) return Error{"tiering", "is unknown"};
    if (in.restitution_combine() > fb::Combine::MAX) {
        return Error{"restitution_combine", "is unknown"};
    }
    if (in.friction_combine() > fb::Combine::MAX) return Error{"friction_combine", "is unknown"};
    BodyDef def{.type = static_cast<BodyType>(in.type()),
                .shape = std::move(shape),
                .position = read(in.position()),
                .rotation = read(in.rotation()),
                .velocity = read(in.velocity()),
                .angular_velocity = read(in.angular_velocity()),
                .mass = in.mass(),
                .friction = in.friction(),
                .restitution = in.restitution(),
                .restitution_combine = static_cast<Combine>(in.restitution_combine()),
                .friction_combine = static_cast<Combine>(in.friction_combine()),
                .linear_damping = in.linear_damping(),
                .angular_damping = in.angular_damping(),
                .max_angular_speed = in.max_angular_speed(),
                .gravity_scale = in.gravity_scale(),
                .lock_position = read_locks(in.lock_position()),
                .lock_rotation = read_locks(in.lock_rotation()),
                .force = read(in.force()),
                .torque = read(in.torque()),
                .min_substeps = in.min_substeps(),
                .can_sleep = in.can_sleep(),
                .asleep = in.asleep(),
                .ccd = in.ccd(),
                .sensor = in.sensor(),
                .contact_events = in.contact_events(),
                .important = in.important(),
                .tiering = static_cast<Tiering>(in.tiering())};
    if (const auto* inertia = in.inertia()) {
        def.inertia = Inertia{read(&inertia->moments()), read(&inertia->rotation())};
    }
    if (in.centre_of_mass() != nullptr) def.centre_of_mass = read(in.centre_of_mass());
    if (const auto* filter = in.filter()) def.filter = {filter->layers(), filter->mask()};
    return def;
}

Offset<fb::JointDef> write(Builder& out, const JointDef& def) {
    const auto [type, kind] =
        std::visit([&](const auto& joint) { return as_kind(write_kind(out, joint)); }, def.kind);
    const KeepSigns keep(out, {def.angle_hint});
    const fb::Pose frame_a = write(def.frame_a), frame_b = write(def.frame_b);
    return fb::CreateJointDef(
        out, type, kind, optional_field(def.a), optional_field(def.b), &frame_a, &frame_b,
        unless(fb::Strength(def.break_force, def.break_torque), fb::Strength(unlimited, unlimited)),
        def.collide, def.angle_hint);
}

Result<JointDef> read(const fb::JointDef& in) {
    const Result<JointKind> kind = read_kind(in);
    if (!kind) return kind.error();
    JointDef def{.kind = kind.value(),
                 .a = read(in.a()),
                 .b = read(in.b()),
                 .frame_a = read(in.frame_a()),
                 .frame_b = read(in.frame_b()),
                 .collide = in.collide(),
                 .angle_hint = in.angle_hint()};
    if (const fb::Strength* strength = in.strength()) {
        def.break_force = strength->force();
        def.break_torque = strength->torque();
    }
    return def;
}

}  // namespace fulcrum::wire
