#include <bit>
#include <cmath>

#include <fulcrum/wire/definitions.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::wire {
namespace {

template <class Table>
const Table& finished(Builder& out, Offset<Table> table) {
    out.Finish(table);
    flatbuffers::Verifier verifier(out.GetBufferPointer(), out.GetSize());
    REQUIRE(verifier.VerifyBuffer<Table>(nullptr));
    return *flatbuffers::GetRoot<Table>(out.GetBufferPointer());
}

/// Stops compiling when `BodyDef` gains a field, which the schema then needs too.
auto plain_fields(const BodyDef& def) {
    const auto& [type, shape, position, rotation, velocity, spin, mass, inertia, centre, friction,
                 restitution, combine, friction_combine, filter, drag, spin_drag, max_spin, gravity,
                 lock_position, lock_rotation, force, torque, substeps, can_sleep, asleep, ccd,
                 sensor, events, important, tiering] = def;
    const Inertia tensor = inertia.value_or(Inertia{});
    return std::tuple(type, position, rotation, velocity, spin, mass, inertia.has_value(),
                      tensor.moments, tensor.rotation, centre, friction, restitution, combine,
                      friction_combine, filter, drag, spin_drag, max_spin, gravity, lock_position,
                      lock_rotation, force, torque, substeps, can_sleep, asleep, ccd, sensor,
                      events, important, tiering);
}

BodyDef there_and_back(const BodyDef& def) {
    Builder out;
    const fb::BodyDef& in = finished(out, write(out, def, 77));
    CHECK(in.shape() == 77);
    return read(in, def.shape).value();
}

TEST_CASE("a body's definition comes back whole") {
    const BodyDef odd{.type = BodyType::kinematic,
                      .position = {1e9 + 0.1, 2, 3},
                      .rotation = {0.5f, -0.5f, 0.5f, 0.5f},
                      .velocity = {4, 5, 6},
                      .angular_velocity = {7, 8, 9},
                      .mass = 10,
                      .inertia = Inertia{{11, 12, 13}, {0, 1, 0, 0}},
                      .centre_of_mass = Vec3{},
                      .friction = 14,
                      .restitution = 0.25f,
                      .restitution_combine = Combine::min,
                      .friction_combine = Combine::multiply,
                      .filter = {15, 16},
                      .linear_damping = 17,
                      .angular_damping = 18,
                      .max_angular_speed = 19,
                      .gravity_scale = 0,
                      .lock_position = {.x = true},
                      .lock_rotation = {.y = true, .z = true},
                      .force = {20, 21, 22},
                      .torque = {23, 24, 25},
                      .min_substeps = 26,
                      .tiering = Tiering::off};
    std::vector<BodyDef> defs{BodyDef{}, odd};
    for (const auto flag : {&BodyDef::can_sleep, &BodyDef::asleep, &BodyDef::ccd, &BodyDef::sensor,
                            &BodyDef::contact_events, &BodyDef::important}) {
        defs.emplace_back().*flag = !(BodyDef{}.*flag);
    }
    for (const BodyDef& def : defs) CHECK((plain_fields(there_and_back(def)) == plain_fields(def)));
}

TEST_CASE("a negative zero keeps its sign") {
    const BodyDef def = there_and_back({.velocity = {0, -0.0f, 0}, .restitution = -0.0f});
    CHECK(std::signbit(def.velocity.y));
    CHECK(std::signbit(def.restitution));
}

TEST_CASE("every kind of joint comes back whole") {
    const JointAxis one{{-1, 2}, {3, 4}, {5, 6, 7}}, other{.limits = {.max = 8}};
    for (const JointKind& kind : std::vector<JointKind>{
             BallJoint{one, other}, HingeJoint{one}, SliderJoint{other}, FixedJoint{},
             DistanceJoint{one}, SixAxisJoint{{one, {}, other}, {locked_axis, other, one}}}) {
        const JointDef def{kind, {},   {3, 4}, {{1, 2, 3}, {0, 1, 0, 0}}, {{4, 5, 6}, {}}, 7,
                           8,    true, 9};
        Builder out;
        const JointDef back = read(finished(out, write(out, def))).value();
        REQUIRE(back.kind.index() == kind.index());
        std::visit(
            [&]<class Kind>(const Kind& joint) {
                if constexpr (!std::is_empty_v<Kind>) {
                    using Bits = std::array<std::uint8_t, sizeof(Kind)>;
                    CHECK(std::bit_cast<Bits>(std::get<Kind>(back.kind)) ==
                          std::bit_cast<Bits>(joint));
                }
            },
            kind);
        const auto rest = [](const JointDef& joint) {
            const auto& [ignored, a, b, frame_a, frame_b, force, torque, collide, hint] = joint;
            return std::tuple(a, b, frame_a.position, frame_a.rotation, frame_b.position,
                              frame_b.rotation, force, torque, collide, hint);
        };
        CHECK((rest(back) == rest(def)));
    }
}

TEST_CASE("a world's definition comes back whole") {
    const auto fields = [](const WorldDef& def) {
        const auto& [rate, gravity, events, tiers] = def;
        const auto& [enabled, middle, far, middle_period, far_period] = tiers;
        return std::tuple(rate, gravity, events, enabled, middle, far, middle_period, far_period);
    };
    for (const WorldDef& def : {WorldDef{}, WorldDef{30, {1, 2, 3}, true, {true, 4, 5, 6, 7}}}) {
        Builder out;
        CHECK((fields(read(finished(out, write(out, def)))) == fields(def)));
    }
}

}  // namespace
}  // namespace fulcrum::wire
