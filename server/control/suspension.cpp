#include "control/suspension.hpp"

#include <utility>

#include "control/steering.hpp"

namespace fulcrum::control {
namespace {

/// Grip acts this share of the way from the centre of mass down to the road. At 1, tyres that
/// grip as well as players expect would roll most cars over.
constexpr float leverage = 0.3f;
constexpr float least_rate = 120, most_rate = 480;  // Hz, of sub-steps
constexpr int max_sub_steps = 32;
constexpr float max_bump = 300;  // m/s^2 that the bump stops give, when all of them strike

}  // namespace

Suspension::Suspension(const CarDef& def, const World& world, const BodyDef& body,
                       const RigidBody& chassis)
    : def_(def),
      world_(world),
      body_(body),
      start_(chassis),
      origin_(unrotate(body.rotation, narrow(body.position - chassis.centre))) {}

int Suspension::sub_steps(float dt) const {
    // The springs on the most mobile corner must not overshoot within a sub-step.
    const Vec3 chassis_up = rotate(body_.rotation, Vec3{0, 1, 0});
    float mobility = 0;
    for (const Wheel& wheel : def_.wheels) {
        const DVec3 hub = body_.position + widen(rotate(body_.rotation, wheel.position));
        mobility = std::max(mobility, start_.inverse_mass_at(hub, chassis_up) * start_.mass);
    }
    const float omega = 2 * pi * def_.suspension_frequency;
    const float needed = omega * (2 * def_.suspension_damping * mobility + std::sqrt(mobility));
    const float count = std::clamp(needed, least_rate, most_rate) * dt;
    return std::min(1 + static_cast<int>(count * 0.999f), max_sub_steps);
}

Ground& Suspension::ground_for(BodyId id) {
    for (Ground& ground : grounds_) {
        if (ground.body().id == id) return ground;
    }
    Ground& ground =
        grounds_.emplace_back(world_, RigidBody(world_, id, *world_.body_def(id)), start_);
    ground.slide(elapsed_);
    ground.advance(elapsed_);
    return ground;
}

std::optional<Hit> Suspension::cast(const Ray& ray, Ground*& ground) {
    // A moving body has to be looked for where it was at the start of the tick.
    for (int attempt = 0; attempt < 2; ++attempt) {
        auto hit = feel(world_, ground ? ground->to_start(ray) : ray, start_.id, body_.filter);
        if (!hit) break;
        const Ground* guess = std::exchange(ground, &ground_for(hit->body));
        const auto is_still = [](const Ground* one) { return !one || !one->has_moved(); };
        if (guess != ground && !(is_still(guess) && is_still(ground))) continue;
        hit->point = ray.origin + widen(ray.translation * hit->fraction);
        hit->normal = ground->from_start(hit->normal);
        return hit;
    }
    return std::nullopt;
}

std::span<Tyre> Suspension::cast_wheels(const RigidBody& chassis, Quat rotation, float h) {
    const Vec3 chassis_up = rotate(rotation, Vec3{0, 1, 0});
    const float reach = def_.suspension_travel + def_.wheel_radius;
    count_ = 0;
    for (std::size_t i = 0; i < def_.wheels.size(); ++i) {
        const Wheel& wheel = def_.wheels[i];
        const DVec3 hub = chassis.centre + widen(rotate(rotation, origin_ + wheel.position));
        const std::optional<Hit> hit = cast({hub, chassis_up * -reach}, under_[i]);
        if (!hit || dot(hit->normal, chassis_up) < 0.3f) continue;

        Tyre& tyre = tyres_[count_++];
        tyre = {.wheel = &wheel, .ground = under_[i], .patch = hit->point, .normal = hit->normal};
        const float height = dot(narrow(chassis.centre - tyre.patch), chassis_up);
        tyre.anchor = tyre.patch + widen(chassis_up * (height * (1 - leverage)));
        tyre.travel_left = std::max(reach * hit->fraction - def_.wheel_radius, 0.0f);

        // Each wheel bears a share m of the mass:  F = m w^2 x + 2 m zeta w dx/dt,  with the x of
        // the middle of the sub-step. Both rates are kept below what would overshoot within it.
        const auto wheels = static_cast<float>(def_.wheels.size());
        const float omega = 2 * pi * def_.suspension_frequency, share = chassis.mass / wheels;
        const float most =
            1 / (tyre.inverse_mass_at(chassis, tyre.patch, tyre.normal) * wheels * h);
        const float stiffness = std::min(share * omega * omega, most / h);
        const float damping =
            std::min(2 * share * def_.suspension_damping * omega + stiffness * h / 2, most);
        const float parting = dot(tyre.slip(chassis, tyre.patch), tyre.normal);
        tyre.load = std::max(stiffness * reach * (1 - hit->fraction) - damping * parting, 0.0f);
        tyre.grip = tyre.load * def_.grip * std::sqrt(hit->material.friction / Material{}.friction);
        tyre.belt =
            along_face(tyre.ground->from_start(world_.surface_velocity(hit->body)), tyre.normal);
    }
    elapsed_ += h;
    return {tyres_.data(), count_};
}

void Suspension::apply_springs(RigidBody& chassis, float h) {
    for (Ground& ground : grounds_) ground.slide(h);
    const std::span tyres(tyres_.data(), count_);
    for (const Tyre& tyre : tyres)
        tyre.exchange(chassis, tyre.normal * (tyre.load * h), tyre.patch);

    // A bump stop lets a spring close no further than its travel, and gives nothing back. The
    // wheels are solved side by side, so that a flat landing stays flat.
    constexpr int passes = 16;
    const float limit = max_bump * chassis.mass / static_cast<float>(def_.wheels.size());
    for (int pass = 0; pass < passes; ++pass) {
        std::array<float, CarDef::max_wheels> changes{};
        for (std::size_t i = 0; i < count_; ++i) {
            const Tyre& tyre = tyres[i];
            const float excess =
                -dot(tyre.slip(chassis, tyre.patch), tyre.normal) - tyre.travel_left / h;
            const float mobility =
                tyre.inverse_mass_at(chassis, tyre.patch, tyre.normal) * static_cast<float>(count_);
            changes[i] = std::clamp(tyre.bump + excess / (mobility * h), 0.0f, limit) - tyre.bump;
        }
        if (changes == decltype(changes){}) return;
        for (std::size_t i = 0; i < count_; ++i) {
            tyres[i].bump += changes[i];
            tyres[i].exchange(chassis, tyres[i].normal * (changes[i] * h), tyres[i].patch);
        }
    }
}

}  // namespace fulcrum::control
