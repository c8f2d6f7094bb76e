#include <fulcrum/wire/neighbours.hpp>

#include <algorithm>

#include <fulcrum/wire/tables.hpp>

namespace fulcrum::wire {
namespace {

constexpr float full_scale = 32767;
constexpr std::uint8_t asleep_bit = 1, pinned_bit = 2;
/// A count has five bits, so the greatest stands for 32.
constexpr int substeps_shift = 2, most_substeps = 31, direct_bit = 0x80;

int pack_substeps(int substeps) {
    return (substeps & direct_bit) | std::min(substeps & ~direct_bit, most_substeps)
                                         << substeps_shift;
}

std::uint8_t unpack_substeps(int flags) {
    const int count = flags >> substeps_shift & most_substeps;
    return static_cast<std::uint8_t>((flags & direct_bit) | (count == most_substeps ? 32 : count));
}

std::int16_t to_short(float x) {
    return static_cast<std::int16_t>(std::lround(std::clamp(x, -full_scale, full_scale)));
}

/// Three mantissas that share an exponent, so that the error follows the vector's size.
struct Scaled {
    fb::Shorts steps;
    std::int8_t exponent = 0;
};

Scaled to_scaled(Vec3 v) {
    int exponent = 0;
    (void)std::frexp(std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}), &exponent);
    exponent = std::clamp(exponent - 15, -64, 64);
    v *= std::ldexp(1.0f, -exponent);
    return {{to_short(v.x), to_short(v.y), to_short(v.z)}, static_cast<std::int8_t>(exponent)};
}

Vec3 from_scaled(const fb::Shorts& steps, int exponent) {
    const Vec3 v{static_cast<float>(steps.x()), static_cast<float>(steps.y()),
                 static_cast<float>(steps.z())};
    return v * std::ldexp(1.0f, exponent);
}

}  // namespace

BodyState read(const fb::OwnBody& in) {
    return {read(in.position()), read(in.rotation()), read(in.velocity()),
            read(in.angular_velocity()), in.asleep()};
}

fb::Neighbour write(const Neighbour& body, const DVec3& origin) {
    const BodyState& state = body.state;
    const Vec3 axis = state.rotation.vector() * full_scale;
    const Scaled velocity = to_scaled(state.velocity), spin = to_scaled(state.angular_velocity);
    return {
        body.index,
        write(narrow(state.position - origin)),
        {to_short(axis.x), to_short(axis.y), to_short(axis.z)},
        to_short(state.rotation.w * full_scale),
        velocity.steps,
        spin.steps,
        velocity.exponent,
        spin.exponent,
        body.teleports,
        static_cast<std::uint8_t>((state.asleep ? asleep_bit : 0) | (body.pinned ? pinned_bit : 0) |
                                  pack_substeps(body.substeps))};
}

std::optional<Neighbour> read(const fb::Neighbour& in, const DVec3& origin) {
    const Vec3 axis = from_scaled(in.rotation(), 0);
    const Quat rotation{axis.x, axis.y, axis.z, static_cast<float>(in.rotation_w())};
    const BodyState state{origin + widen(read(&in.offset())), normalize(rotation),
                          from_scaled(in.velocity(), in.velocity_exponent()),
                          from_scaled(in.spin(), in.spin_exponent()),
                          (in.flags() & asleep_bit) != 0};
    if (!is_finite(state.position) || !is_finite(state.rotation) || !is_finite(state.velocity) ||
        !is_finite(state.angular_velocity)) {
        return std::nullopt;
    }
    return Neighbour{in.id(), state, in.teleports(), (in.flags() & pinned_bit) != 0,
                     unpack_substeps(in.flags())};
}

fb::ExactState write_exact(const BodyState& state, std::uint32_t index) {
    return {index, write(state.rotation), write(state.velocity), write(state.angular_velocity),
            write(state.position)};
}

BodyState read(const fb::ExactState& in) {
    return {read(&in.position()), read(&in.rotation()), read(&in.velocity()),
            read(&in.angular_velocity())};
}

bool is_principal_frame(const MassProperties& mass) {
    return mass.centre_of_mass == Vec3{} && mass.inertia.rotation == Quat{};
}

fb::SteadyForce write(const SteadyForce& force, std::uint32_t index) {
    return {index, write(force.force), write(force.torque), static_cast<fb::ForceMode>(force.mode),
            static_cast<fb::Frame>(force.frame)};
}

std::optional<SteadyForce> read(const fb::SteadyForce& in) {
    if (in.mode() > fb::ForceMode::MAX || in.frame() > fb::Frame::MAX) return std::nullopt;
    return SteadyForce{read(&in.force()), read(&in.torque()), static_cast<ForceMode>(in.mode()),
                       static_cast<Frame>(in.frame())};
}

Offset<fb::SteadyBlast> write(Builder& out, const RadialImpulse& blast) {
    Writer writer{out};
    return write_table<fb::SteadyBlast>(writer, blast);
}

std::optional<RadialImpulse> read(const fb::SteadyBlast& in) {
    const Result<RadialImpulse> blast = read_table<RadialImpulse>(in);
    return blast ? std::optional(blast.value()) : std::nullopt;
}

}  // namespace fulcrum::wire
