#include "physics/solver/direct/direct_contact.hpp"

#include "physics/solver/batches/axis_locks.hpp"

namespace fulcrum::physics {
namespace {

bool is_within(double impulse, double limit) {
    return std::abs(impulse) < (1 - tuning::friction_tolerance) * limit;
}

/// Whether friction was solved for a limit that is wrong by enough to matter.
bool is_outdated(const Row& row, double impulse, double limit) {
    const double change = std::abs(limit - row.high);
    return !is_within(impulse, std::min(limit, row.high)) &&
           change > tuning::friction_tolerance * limit &&
           change * row.response > 10 * tuning::direct_tolerance;
}

}  // namespace

DirectContact::DirectContact(const GroupView& group, const Equations& equations,
                             const DirectSlot& slot)
    : record_(group.contacts + slot.record),
      effect_(group.surface_effects != nullptr ? group.surface_effects + slot.record : nullptr),
      coupling_(equations.couple(group, slot)),
      patch_(slot.kind == patch_contact) {
    const Contact& c = *record_;
    const Vec3 tangent = tangent_of(c.normal), bitangent = cross(c.normal, tangent);
    const Vec3 impulse = c.force * group.h;
    tangents_ = {tangent, bitangent};
    friction_.impulses = {dot(impulse, tangent), dot(impulse, bitangent),
                          patch_ ? c.separation_or_twist * group.h : 0};
    for (; count_ < (patch_ ? 4U : 1U); ++count_) {
        const float separation = patch_ ? c.separation[count_] : c.separation_or_twist;
        if (count_ > 0 && separation > absent / 2) break;
        const Vec3 offset = patch_ ? tangent * c.x[count_] + bitangent * c.y[count_] : Vec3{};
        Point& point = points_[count_];
        point.direction = Direction::along(c.normal, c.arm_a + offset, c.arm_b + offset);
        point.start_separation = point.separation = separation;
        point.radius = length(offset);
        point.impulse =
            patch_ ? c.normal_force[count_] * group.h : std::max(dot(impulse, c.normal), 0.0f);
    }
    friction_.twists = count_ > 1, rolling_.twists = !patch_;
    if (effect_ != nullptr) {
        const Vec3 couple = effect_->rolling_torque * group.h;
        rolling_.impulses = {dot(couple, tangent), dot(couple, bitangent),
                             patch_ ? 0 : dot(couple, c.normal)};
    }
    const lanes_1::Sides<lanes_1::GeneralSide> sides(group, {{slot.row_a}, {slot.row_b}});
    least_response_ = least_response(sides);
    inverse_mass_sum_ = dot(sides.a.push(c.normal) + sides.b.push(c.normal), c.normal);
}

float DirectContact::reach() const {
    return length(record_->arm_a) + points_[0].radius;
}

void DirectContact::add_point(const VelocityRow* velocities, Equations& equations, Point& point,
                              double target, double stiffness) const {
    point.row = static_cast<Index>(equations.solver.rows.size());
    Row& row = equations.add(velocities, coupling_, point.direction, target, stiffness);
    row.low = 0;
    if (row.response <= least_response_) row.stiffness = 0;
}

void DirectContact::add_rows(const GroupView& group, Equations& equations, const Firmness& firmness,
                             Pass pass) {
    for (std::size_t i = 0; i < count_; ++i) {
        Point& point = points_[i];
        point.row = none;
        // As in the iterated relax pass, a gap that is still open is left to the next sub-step.
        const bool coasts = restitution() > 0 || point.separation > 0;
        const bool will_bounce = restitution() > 0 && targets_[i] < -tuning::min_bounce_speed;
        if (pass == Pass::relax && (point.impulse > 0 ? will_bounce : coasts)) continue;

        const float depth = -std::min(firmness.beyond_rounding(point.separation), 0.0f);
        const float push_out = pass == Pass::solve ? std::min(depth * tuning::direct_push_out_rate,
                                                              tuning::max_push_out_speed)
                                                   : 0;
        targets_[i] = push_out - std::max(point.separation, 0.0f) / group.h;
        add_point(group.velocities, equations, point, targets_[i],
                  strength_ * firmness.linear(push_out));
        Row& row = equations.solver.rows.back();
        row.inside = point.impulse > 0;
        if (pass == Pass::relax && strength_ == 1) row.centre = point.impulse;
    }
    bouncing_ = pass == Pass::relax;
    if (record_->friction > 0) add_friction(group, equations, firmness);
    if (effect_ != nullptr && effect_->rolling_arm > 0) add_rolling(group, equations, firmness);
}

DirectContact::Resistance::Limits DirectContact::friction_limits() const {
    Resistance::Limits limits;
    for (const Point& point : std::span(points_).first(count_)) {
        const float grip = record_->friction * (point.impulse + (bouncing_ ? point.bounce : 0));
        limits.across += grip, limits.twist += grip * point.radius * twist_arm_share;
    }
    return limits;
}

DirectContact::Resistance::Limits DirectContact::rolling_limits() const {
    const float most = effect_->rolling_arm * pressure();
    return {most, most};
}

void DirectContact::add_friction(const GroupView& group, Equations& equations,
                                 const Firmness& firmness) {
    const Contact& c = *record_;
    // The arms are those of mid-step. On a turntable, one sub-step could not give a step's turn.
    const float time = group.h * (static_cast<float>(2 * substep_ + 1 - group.substeps) / 2);
    const auto arm_now = [&](const Vec3& arm, Index row) {
        return turned_arm(arm, c.normal, group.before_kick[row].angular_velocity * time);
    };
    const Vec3 arm_a = arm_now(c.arm_a, coupling_.row_a), arm_b = arm_now(c.arm_b, coupling_.row_b);
    for (const Vec3& tangent : tangents_) {
        equations.add(group.velocities, coupling_, Direction::along(tangent, arm_a, arm_b),
                      effect_ != nullptr ? -dot(effect_->slip, tangent) : 0,
                      firmness.mass * tuning::direct_friction_hardness);
    }
    friction_.bound(group, equations, coupling_, c.normal, friction_limits(), firmness.reach);
}

void DirectContact::add_rolling(const GroupView& group, Equations& equations,
                                const Firmness& firmness) {
    const double radius = effect_->rolling_arm + length(record_->arm_a);
    for (const Vec3& tangent : tangents_) {
        equations.add(group.velocities, coupling_, Direction::about(tangent), 0,
                      firmness.mass * tuning::direct_friction_hardness * radius * radius);
    }
    rolling_.bound(group, equations, coupling_, record_->normal, rolling_limits(), 1);
}

void DirectContact::Resistance::bound(const GroupView& group, Equations& equations,
                                      const Coupling& coupling, const Vec3& normal, Limits limits,
                                      double twist_arm) {
    std::vector<Row>& rows = equations.solver.rows;
    row = static_cast<Index>(rows.size() - 2);
    Row &first = rows[row], &second = rows[row + 1];
    first.shape = Row::disc_first, second.shape = Row::disc_second;
    first.centre = impulses[0], second.centre = impulses[1];
    first.high = second.high = limits.across;
    first.inside = second.inside =
        is_within(length(Vec3{impulses[0], impulses[1], 0}), limits.across);
    first.stiffness = second.stiffness = std::min(first.stiffness, second.stiffness);
    first.response = std::max(first.response, second.response);
    if (!twists) return;

    Row& twist = equations.add(group.velocities, coupling, Direction::about(normal), 0,
                               first.stiffness * twist_arm * twist_arm);
    twist.centre = impulses[2], twist.low = -limits.twist, twist.high = limits.twist;
    twist.inside = is_within(impulses[2], limits.twist);
}

bool DirectContact::Resistance::read(std::span<Row> rows, Limits limits) {
    Row &first = rows[row], &second = rows[row + 1];
    impulses[0] = static_cast<float>(first.impulse);
    impulses[1] = static_cast<float>(second.impulse);
    const float across = length(Vec3{impulses[0], impulses[1], 0});
    bool outdated = is_outdated(first, across, limits.across);
    first.high = limits.across;
    if (!twists) return outdated;

    Row& twist = rows[row + 2];
    impulses[2] = bounded_impulse(twist);
    outdated |= is_outdated(twist, impulses[2], limits.twist);
    twist.low = -limits.twist, twist.high = limits.twist;
    return outdated;
}

bool DirectContact::read_rows(std::span<Row> rows) {
    bias_ = 0, landing_ = false;
    for (std::size_t i = 0; i < count_; ++i) {
        Point& point = points_[i];
        point.impulse = point.row == none ? 0 : bounded_impulse(rows[point.row]);
        if (point.impulse > 0)
            bias_ = std::max(bias_, targets_[i]), landing_ |= targets_[i] < -tuning::harmless_bias;
    }
    const bool outdated = friction_.row != none && friction_.read(rows, friction_limits());
    return (rolling_.row != none && rolling_.read(rows, rolling_limits())) || outdated;
}

void DirectContact::advance(const GroupView& group) {
    const auto shift_of = [&](Index row) {
        const ShiftRow& shift = group.shifts[row];
        return VelocityRow{shift.moved, 0, shift.turned, 0};
    };
    const VelocityRow a = shift_of(coupling_.row_a), b = shift_of(coupling_.row_b);
    for (Point& point : points())
        point.separation = point.start_separation + static_cast<float>(point.direction.rate(a, b));
}

void DirectContact::end_substep() {
    for (Point& point : points()) total_impulse_ += point.impulse + point.bounce, point.bounce = 0;
    ++substep_;
}

float DirectContact::pressure() const {
    float sum = 0;
    for (const Point& point : std::span(points_).first(count_)) sum += point.impulse;
    return sum;
}

float DirectContact::store(const GroupView& group, float share) const {
    Contact& c = *record_;
    const auto across = [&](const Resistance& resistance) {
        return tangents_[0] * resistance.impulses[0] + tangents_[1] * resistance.impulses[1];
    };
    const Vec3 friction = across(friction_);
    const float limit = c.friction * pressure(), slide = length(friction);
    const float to_force = share / group.h;
    c.force = (c.normal * pressure() + friction * (slide > limit ? limit / slide : 1)) * to_force;
    c.impulse = total_impulse_;
    if (rolling_.row != none)
        effect_->rolling_torque = (across(rolling_) + c.normal * rolling_.impulses[2]) * to_force;
    c.separation_or_twist = patch_ ? friction_.impulses[2] * to_force : points_[0].separation;
    for (std::size_t i = 0; patch_ && i < count_; ++i)
        c.separation[i] = points_[i].separation, c.normal_force[i] = points_[i].impulse * to_force;
    return pressure() * inverse_mass_sum_ / group.h;
}

}  // namespace fulcrum::physics
