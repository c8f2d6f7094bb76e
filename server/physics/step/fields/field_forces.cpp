// Gravity zones, buoyancy and drag, as a force and a torque that last for one step.
//
// On a light body they are far too stiff for that. A backward Euler step with stiffness K and
// damping C is
//   (M + h C + h^2 K) dv = h (F(x + h v, v) + constraint forces),
// so the forces are taken at the pose that the velocity leads to, and the solver is lent a diagonal
// bound on that matrix as the body's mass. Contacts and joints then meet the same inertia, and no
// load or steady speed is changed. A body that is heavy enough to be stable keeps its own mass.
#include "physics/shapes/interior.hpp"
#include "physics/state/field_search.hpp"
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

using Tensor = Matrix3<double>;

constexpr Tensor unit_tensor{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
/// Between two axes. At more, the solver would take the heavier for a locked one.
constexpr double most_lent_ratio = 200;

Tensor in_axes(const Tensor& axes, const Mat3& own) {
    return axes * Tensor{widen(own.x), widen(own.y), widen(own.z)} * transpose(axes);
}

double trace_of(const Tensor& t) {
    return t.x.x + t.y.y + t.z.z;
}

double greatest_of(const DVec3& v) {
    return std::max({v.x, v.y, v.z});
}

/// Multiplying by it takes the cross product with `v`.
Tensor crossing(const DVec3& v) {
    return {{0, v.z, -v.y}, {-v.z, 0, v.x}, {v.y, -v.x, 0}};
}

/// No eigenvalue is greater.
double greatest_gain(const Mat3& m) {
    return bounds::greatest({bounds::taxicab(m.x), bounds::taxicab(m.y), bounds::taxicab(m.z)});
}

Vec3 within_max_force(const DVec3& v) {
    const double size = length(v);
    return narrow(size > model::max_force ? v * (model::max_force / size) : v);
}

/// Forces on a body, with bounds on how fast they change with its motion.
struct Loading {
    DVec3 force, torque;
    DVec3 linear{};  ///< Along each world axis.
    Tensor angular{};

    void add(const Loading& more, double force_share, double bound_share) {
        force += more.force * force_share, torque += more.torque * force_share;
        linear += more.linear * bound_share;
        angular = angular + more.angular * bound_share;
    }
};

class Medium {
public:
    /// `gravity` is that which the body feels.
    Medium(const Motion& motion, Vec3 gravity, double h)
        : velocity_(widen(motion.velocity)),
          spin_(widen(motion.angular_velocity)),
          gravity_(length(widen(gravity))),
          up_(gravity_ > 0 ? widen(gravity) / -gravity_ : DVec3{0, 1, 0}),
          h_(h) {}

    [[nodiscard]] const DVec3& up() const { return up_; }
    /// m/s at which it sinks into a liquid's surface.
    [[nodiscard]] double plunge() const { return plunge_; }

    void add(const Immersion& part) {
        const ShapeMass whole = shape_mass(*part.solid);
        const Tensor axes = to_matrix(part.rotation);
        const Tensor gyration = in_axes(axes, whole.inertia_per_kg);
        const DVec3 arm = part.centre;
        const DVec3 speed = velocity_ + cross(spin_, arm) - part.flow, turning = spin_ - part.spin;
        // Off the centre of mass, a force couples travel and turning. For any e > 0,
        // (a + b)^2 <= (1 + e) a^2 + (1 + 1 / e) b^2, which bounds the two apart.
        const double e = std::clamp(length(arm) / std::sqrt(trace_of(gyration)), 1e-6, 1.0);
        const Tensor lever = crossing(arm) * transpose(crossing(arm)) * (1 + 1 / e);

        // Each face meets a pressure of density |w| (w . n) / 2, and a liquid also has a drag that
        // is linear, without which nothing would come to rest.
        const Mat3 area = facing_area(*part.solid);
        const Tensor facing = in_axes(axes, area);
        const double pressure = part.dragging / whole.volume / 2, pace = length(speed);
        const double viscous = part.liquid ? part.dragging * tuning::fluid_drag_rate : 0;
        const DVec3 drag = speed * -viscous - facing * speed * (pressure * pace);
        // The drag's slope from this speed to that at which it matches the lift. With less, a very
        // light body would overshoot that speed, and ring about it.
        const double quadratic = pressure * greatest_gain(area);
        const double lift = part.liquid ? part.mass * gravity_ : 0;
        const double most = viscous + quadratic * pace + std::sqrt(quadratic * lift);
        const double rim_speed = std::sqrt(std::max(dot(turning, gyration * turning), 0.0));
        const double twisting = viscous + pressure * trace_of(facing) / 3 *
                                              (rim_speed + tuning::spin_drag_share * pace);
        sum_.add({drag, cross(arm, drag) - gyration * turning * twisting,
                  DVec3{1, 1, 1} * (most * (1 + e)), lever * most + gyration * twisting},
                 1, h_);
        if (!part.liquid || gravity_ == 0) return;

        sum_.add({up_ * lift, cross(arm, up_) * lift, {}, unit_tensor * (lift * length(arm))}, 1,
                 h_ * h_);
        // A damper of 1 N s/m along `up`, spread through the collider.
        const Tensor spread = unit_tensor * (trace_of(gyration) / 2) + gyration * -1.0;
        const Tensor tilting = crossing(up_) * spread * transpose(crossing(up_));
        const DVec3 heave = up_ * -dot(speed, up_), tip = cross(arm, up_);
        const DVec3 shares{std::abs(up_.x), std::abs(up_.y), std::abs(up_.z)};
        const DVec3 upright =
            shares * (shares.x + shares.y + shares.z);  // Gershgorin's, on up up^T
        const Loading damper{heave, cross(arm, heave) - tilting * turning, upright * (1 + e),
                             tilting + Tensor{tip * tip.x, tip * tip.y, tip * tip.z} * (1 + 1 / e)};
        // A convex body's area at the surface is at most its volume below over that volume's depth.
        // This stiffness also keeps one step from doing more work than the fluid has to give.
        const double depth = std::max(part.depth, 1e-9), stiffness = lift / depth;
        springs_.add(damper, stiffness, stiffness);
        // Bobbing makes waves, which carry off a like share of its energy at any size.
        const double dry = std::max(1 - part.volume / whole.volume, 0.0);
        const double waves =
            tuning::wave_damping * part.dragging * dry * std::sqrt(gravity_ / depth);
        sum_.add(damper, waves, waves * h_);
        // One that is just under may have crossed the surface in this step.
        const double sinking = -dot(velocity_ - part.flow, up_);
        if (dry > 1e-6 || depth < std::sqrt(trace_of(gyration)) + sinking * h_)
            plunge_ = std::max(plunge_, sinking);
    }

    /// What a step is too long to follow is damped, or it would hop in and out of the surface.
    [[nodiscard]] Loading total(double mass) const {
        const double stiff = greatest_of(springs_.linear) * h_ * h_,
                     too_quick = stiff / (mass + stiff);
        Loading all = sum_;
        all.add(springs_, too_quick * h_, (1 + too_quick) * h_ * h_);
        return all;
    }

private:
    DVec3 velocity_, spin_;
    double gravity_;
    DVec3 up_;
    double h_, plunge_ = 0;
    Loading sum_, springs_;
};

/// The inverse of the mass or moment that a step is stable with.
float steadied(float inverse, double lent) {
    return static_cast<float>(inverse / std::max(1.0, 0.5 + lent * inverse));
}

void lend_inertia(const Loading& loading, Quat rotation, Dynamics& dynamics) {
    const Mat3 turn = to_matrix(rotation);
    const Tensor axes{widen(turn.x), widen(turn.y), widen(turn.z)};
    const Tensor own = transpose(axes) * loading.angular * axes;
    const Vec3 own_mass = dynamics.inverse_mass, own_moments = dynamics.inverse_moments;
    const double least = 1e-12 * trace_of(own) + 1e-100;
    for (int k = 0; k < 3; ++k) {
        // Gershgorin's bound, on the matrix scaled to a unit diagonal.
        double lent = 0;
        for (int j = 0; j < 3; ++j) {
            lent += std::abs(own[k][j]) *
                    std::sqrt(std::max(own[k][k], least) / std::max(own[j][j], least));
        }
        dynamics.inverse_moments[k] = steadied(dynamics.inverse_moments[k], lent);
        const double floor = greatest_of(loading.linear) / most_lent_ratio;
        dynamics.inverse_mass[k] =
            steadied(dynamics.inverse_mass[k], std::max(loading.linear[k], floor));
    }
    if (dynamics.inverse_mass != own_mass || dynamics.inverse_moments != own_moments)
        dynamics.uniform_inertia = -1;
}

/// Lent mass would carry a body deeper into a surface than its own energy can. So it is slowed at
/// once, from v to f v, at which that energy covers the step's work: m v^2 (1 - f^2) / 2 = F f v h.
/// Returns the change of velocity, and takes it out of the force as far as that goes.
Vec3 brake_plunge(const Medium& medium, double mass, float time, Dynamics& dynamics) {
    const Vec3 up = narrow(medium.up()), give = scale(up, dynamics.inverse_mass);
    const double inverse = dot(up, give), lent_share = 1 - inverse * mass;
    const double impulse = dot(up, dynamics.force) * time;
    if (impulse <= 0 || inverse <= 0 || lent_share < 1e-3) return {};
    const double q = impulse / (mass * medium.plunge()), f = 1 / (std::sqrt(q * q + 1) + q);
    const double braking = std::min(2 * lent_share, 1.0) * (1 - f) * medium.plunge() / inverse;
    dynamics.force -= up * static_cast<float>(std::min(braking, impulse) / time);
    return give * static_cast<float>(braking);
}

void apply_fields_to(State& state, Index body, float time, FieldScratch& local) {
    bool has_gravity = false, has_medium = false;
    for_each_field_near(state, box_of_reach(state, body, time), time, body,
                        [&](const ForceField& field) {
                            has_gravity |= field.gravity.has_value();
                            has_medium |= field.fluid || field.wind;
                        });
    if (!has_gravity && !has_medium) return;
    Dynamics& dynamics = state.dynamics[body];
    const std::optional<Vec3> zoned =
        has_gravity ? field_gravity_on(state, body, time) : std::nullopt;
    const Vec3 gravity = zoned.value_or(state.def.gravity) * dynamics.gravity_scale;
    Medium medium(state.motions[body], gravity, time);
    std::span<const Immersion> parts =
        has_medium ? local.finder.find(state, body, time, medium.up()) : std::span<Immersion>();
    if (std::ranges::binary_search(state.force_fields.dry, body) &&
        std::ranges::any_of(parts, &Immersion::liquid))
        parts = {};
    if (!zoned && parts.empty()) return;

    local.changed.emplace_back(body, dynamics);
    const double mass = state.bodies[body].mass;
    for (const Immersion& part : parts) medium.add(part);
    Loading loading = medium.total(mass);
    if (!parts.empty()) lend_inertia(loading, state.motions[body].rotation, dynamics);
    // Without the solver's gravity it is not forecast to fall, and sleeps only when quite still.
    if (zoned || parts.front().liquid || greatest_of(loading.linear) > mass / 2) {
        dynamics.gravity_scale = 0;
        loading.force += widen(gravity) * mass;
    }
    dynamics.force = within_max_force(widen(dynamics.force) + loading.force);
    dynamics.torque = within_max_force(widen(dynamics.torque) + loading.torque);
    // Other threads read a sensor's motion.
    if (medium.plunge() > 0 && !state.collidables[body].sensor)
        state.motions[body].velocity += brake_plunge(medium, mass, time, dynamics);
}

}  // namespace

void apply_fields(const Step& step) {
    State& state = step.state;
    Scratch& scratch = step.scratch;
    if (state.force_fields.empty()) return;
    scratch.workers.share(
        size_of(scratch.stepping), 64, [&](Index begin, Index end, unsigned worker) {
            for (const Index body : std::span(scratch.stepping).subspan(begin, end - begin)) {
                if (!state.is_dynamic(body)) continue;
                const float time = static_cast<float>(scratch.spans[body]) * state.steps.length;
                apply_fields_to(state, body, time, scratch.per_thread[worker].fields);
            }
        });
}

void withdraw_fields(const Step& step) {
    for (ThreadScratch& local : step.scratch.per_thread) {
        for (const auto& [body, dynamics] : local.fields.changed)
            step.state.dynamics[body] = dynamics;
        local.fields.changed.clear();
    }
}

}  // namespace fulcrum::physics
