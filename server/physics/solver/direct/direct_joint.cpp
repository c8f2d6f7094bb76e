#include "physics/solver/direct/direct_joint.hpp"

#include "physics/solver/batches/joint_records.hpp"

namespace fulcrum::physics {

using lanes_1::DriveBatch;
using lanes_1::JointBatch;
using Sides = lanes_1::Sides<lanes_1::GeneralSide>;

/// Adds the rows of one of a joint's coordinates.
class DirectJoint::RowMaker {
public:
    DirectJoint& owner;
    const GroupView& group;
    const VelocityRow* velocities;
    Equations& equations;
    const Firmness& firmness;
    Pass pass;
    int axis;

    void add_rows() const {
        const JointBatch& j = owner.joint_;
        const float value = j.coordinates.value[axis];
        if (j.locked[axis]) {
            const float bias = closing_speed(value - j.locked_value[axis]);
            Row& row = add(lock, -bias, firmness.of_axis(axis, bias), bias);
            if (pass == Pass::relax) row.centre = j.impulse[axis];
        }
        if (!j.driven(axis) || !j.drives[axis].used) return;
        const DriveBatch& drive = j.drives[axis];
        add_limit(lower, value - drive.min, drive.lower);
        add_limit(upper, drive.max - value, drive.upper);
        if (pass == Pass::bounce) return;
        if (drive.max_impulse > 0) {
            Row& row = add(motor, drive.motor_speed(value, group.h), firmness.of_axis(axis));
            row.centre = drive.motor, row.low = -drive.max_impulse, row.high = drive.max_impulse;
            row.inside = std::abs(drive.motor) < drive.max_impulse;
        }
        if (drive.stiffness + drive.damping > 0) {
            const float response = std::max(owner.joint_.at(axis, axis), 0.0f);
            const float drag = drive.drag(response, group.h);
            Row& row = add(spring, 0, drag);
            row.centre = -group.h * drive.stiffness * (value - drive.target);
            if (row.stiffness < drag) row.centre *= row.stiffness / drag;
        }
    }

private:
    [[nodiscard]] float closing_speed(float error) const {
        if (pass != Pass::solve) return 0;
        return std::clamp(
            firmness.beyond_rounding(error, axis >= 3) * (tuning::direct_closing_share / group.h),
            -tuning::max_closing_speed, tuning::max_closing_speed);
    }

    void add_limit(Role role, float room, float held) const {
        if (room > absent || (pass == Pass::bounce && room > tuning::simultaneous_gap)) return;
        const float bias = -closing_speed(std::min(room, 0.0f));
        float target = pass == Pass::bounce ? 0 : bias - std::max(room, 0.0f) / group.h;
        // The coordinates are those from before the drift, which has used the room up.
        if (pass == Pass::relax && held > 0) target = 0;
        Row& row = add(role, target, firmness.of_axis(axis, bias), target);
        row.low = 0, row.inside = held > 0;
        if (pass == Pass::relax) row.centre = held;
    }

    /// The coordinate may be an angle, or be geared far down, so its stiffness goes by its lever.
    Row& add_transmission(const Transmission& sided, bool reversed, float target,
                          double stiffness) const {
        const double reach_squared = firmness.reach * firmness.reach;
        const auto lever = [&](const Wrench& wrench) {
            return dot(wrench.force, wrench.force) +
                   dot(wrench.moment, wrench.moment) / reach_squared;
        };
        const double least = std::min(lever(sided.on_a), lever(sided.on_b));
        return equations.add(velocities, owner.coupling_, reversed ? -sided.on_a : sided.on_a,
                             reversed ? -sided.on_b : sided.on_b, target,
                             least > 0 ? stiffness / least : 0);
    }

    [[nodiscard]] double rating_of(const Transmission& sided) const {
        return std::min(owner.record_->break_impulse / (length(sided.on_b.force) + 1e-30),
                        owner.record_->break_couple / (double{length(sided.couple())} + 1e-30));
    }

    Row& add(Role role, float target, double stiffness, float bias = 0) const {
        const JointBatch& j = owner.joint_;
        Vec3 line = j.jacobian.axis[axis];
        if (j.pinned && axis < 3) line = {}, line[axis] = 1;
        const Direction direction = axis < 3
                                        ? Direction::along(line, j.jacobian.arm_a, j.jacobian.arm_b)
                                        : Direction::about(line);
        float own_rate = 0;
        if (axis < 3 && pass != Pass::bounce) {
            const float precession = j.coordinates.precession[axis];
            own_rate =
                j.coordinates.curvature[axis] + (pass == Pass::solve ? precession : -precession);
        }
        const bool reversed = role == upper;
        target -= reversed ? -own_rate : own_rate;
        const std::optional<Transmission>& sided = owner.transmission_;
        Row& row =
            sided ? add_transmission(*sided, reversed, target, stiffness)
                  : equations.add(velocities, owner.coupling_,
                                  reversed ? direction.reversed() : direction, target, stiffness);
        if (j.least > 0 && !sided &&
            (axis < 3 ? row.response <= j.least : !can_turn_about(Sides(group, j.rows), line)))
            row.stiffness = 0;
        // What smashes through a joint loses only what it takes to break it.
        const double rating = sided      ? rating_of(*sided)
                              : axis < 3 ? owner.record_->break_impulse
                                         : owner.record_->break_couple;
        row.high = tuning::breaking_excess * static_cast<float>(rating), row.low = -row.high;
        owner.uses_[owner.rows_++] = {role, static_cast<std::uint8_t>(axis), bias};
        return row;
    }
};

DirectJoint::DirectJoint(const GroupView& group, const Equations& equations, const DirectSlot& slot)
    : joint_{},
      record_(group.joints + slot.record),
      coupling_(equations.couple(group, slot)),
      uses_{} {
    JointDrives idle{};
    joint_.rows.load(&slot);
    load_joints(group, joint_, {{record_}}, idle);
    if (record_->transmits) transmission_.emplace(group, slot);
    joint_.least = least_response(Sides(group, joint_.rows));
    for (int axis = 0; axis < joint_.axes(); ++axis)
        sprung_ |= joint_.driven(axis) && joint_.drives[axis].stiffness > 0;
}

JointBatch::Wrench DirectJoint::held_wrench() const {
    JointBatch::Wrench held;
    joint_.with_form([&]<class Terms>(Terms) { held = joint_.held_wrench<Terms>(); });
    if (transmission_) {
        const float drives = joint_.driven(0) ? joint_.drives[0].impulse() : 0;
        held.couple = transmission_->couple() * (joint_.impulse[0] + drives);
    }
    return held;
}

float DirectJoint::pull() const {
    return length(held_wrench().impulse);
}

float DirectJoint::snapping_speed(const GroupView& group, float time) const {
    const JointBatch& j = joint_;
    if (j.mode != linear_mode::distance || transmission_ || !j.driven(0) || !j.drives[0].used)
        return 0;
    const Sides sides(group, j.rows);
    const float speed =
        dot(sides.b.at(j.jacobian.arm_b) - sides.a.at(j.jacobian.arm_a), j.jacobian.axis[0]);
    return j.drives[0].max - j.coordinates.value[0] < speed * time ? std::max(speed, 0.0f) : 0;
}

float DirectJoint::gap() const {
    const JointBatch& j = joint_;
    float gap = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const float value = j.coordinates.value[axis];
        if (j.locked[axis]) gap = std::max(gap, std::abs(value - j.locked_value[axis]));
        if (j.driven(axis) && j.drives[axis].used)
            gap = std::max({gap, value - j.drives[axis].max, j.drives[axis].min - value});
    }
    return gap;
}

void DirectJoint::snap_if_overloaded() {
    snapped_ |= length(joint_.total_impulse) > record_->break_impulse ||
                length(joint_.total_couple) > record_->break_couple;
    if (!snapped_) return;
    std::ranges::fill(joint_.impulse, 0.0f);
    for (DriveBatch& drive : joint_.drives)
        drive.lower = drive.upper = drive.motor = drive.spring = 0;
}

void DirectJoint::measure(const GroupView& group, bool first) {
    JointBatch& j = joint_;
    if (!first) {
        const JointBatch::Wrench held = held_wrench();
        j.total_impulse += held.impulse, j.total_couple += held.couple;
        snap_if_overloaded();
    }
    if (transmission_) return measure_transmission(group.before_last_kick(), *transmission_);
    const Sides sides(group.before_last_kick(), j.rows);
    j.with_form([&]<class Terms>(Terms) {
        lanes_1::measure_joints<Terms>(group, j, sides, first);
        lanes_1::measure_curvature<Terms>(j.mode, sides.a, sides.b, group.h, j.jacobian,
                                          j.coordinates);
        if (!sprung_) return;
        j.find_response<Terms>(sides);
        j.eliminate_locks<Terms::n>(sides);
    });
}

void DirectJoint::measure_transmission(const GroupView& group, Transmission& transmission) {
    transmission.measure(group);
    JointBatch& j = joint_;
    j.jacobian = {transmission.arm_a, transmission.arm_b, {narrow(transmission.on_b.force)}};
    j.coordinates = {.value = {transmission.value}, .curvature = {transmission.curvature}};
    const Sides sides(group, j.rows);
    const auto response = [](const lanes_1::GeneralSide& side, const Wrench& wrench) {
        return wrench.work(side.push(narrow(wrench.force)), side.spin(narrow(wrench.moment)));
    };
    j.at(0, 0) = static_cast<float>(response(sides.a, transmission.on_a) +
                                    response(sides.b, transmission.on_b));
}

void DirectJoint::add_rows(const GroupView& group, const VelocityRow* velocities,
                           Equations& equations, const Firmness& firmness, Pass pass) {
    first_row_ = static_cast<Index>(equations.solver.rows.size()), rows_ = 0;
    for (int axis = 0; !snapped_ && axis < joint_.axes(); ++axis)
        RowMaker{*this, group, velocities, equations, firmness, pass, axis}.add_rows();
}

float& DirectJoint::impulse_of(const Use& use) {
    DriveBatch& drive = joint_.drives[use.axis];
    switch (use.role) {
        case lower: return drive.lower;
        case upper: return drive.upper;
        case motor: return drive.motor;
        case spring: return drive.spring;
        default: return joint_.impulse[use.axis];
    }
}

void DirectJoint::read_rows(std::span<const Row> rows) {
    bias_ = joint_.load = 0;
    for (Index i = 0; i < rows_; ++i) {
        const Use& use = uses_[i];
        const Row& row = rows[first_row_ + i];
        const float impulse = impulse_of(use) = bounded_impulse(row);
        if (impulse != 0) bias_ = std::max(bias_, std::abs(use.bias));
        if (use.role == motor || use.role == spring) continue;
        joint_.load = std::max(joint_.load, std::abs(impulse) * static_cast<float>(row.response) *
                                                (use.axis < 3 ? 1 : tuning::angle_arm));
    }
}

void DirectJoint::count_bounce(std::span<const Row> rows) {
    DirectJoint bounced = *this;
    for (DriveBatch& drive : bounced.joint_.drives)
        drive.lower = drive.upper = drive.motor = drive.spring = 0;
    bounced.read_rows(rows);
    const JointBatch::Wrench wrench = bounced.held_wrench();
    joint_.total_impulse += wrench.impulse, joint_.total_couple += wrench.couple;
    snap_if_overloaded();
}

float DirectJoint::store(const GroupView& group) {
    if (transmission_) {
        joint_.total_couple += held_wrench().couple;
        transmission_->measure(group);
        joint_.twist = transmission_->value;
    }
    JointDrives idle;
    store_joints(group, joint_, {{record_}}, idle);
    return joint_.load * joint_load_scale / group.h;
}

}  // namespace fulcrum::physics
