// A hit that turned one limb aside would tear it from the rest. So at a hit, all that is joined to
// the limb keeps the pose that it has then, and goes on as its centre of mass was going.
#include <utility>

#include "physics/step/sweeps/sweeps.hpp"

namespace fulcrum::physics {
namespace {

/// From a's anchor to b's.
Vec3 anchor_gap(const JointRows& rows, const Pose& a, const Pose& b) {
    return narrow(b.position - a.position) + rotate(b.rotation, rows.anchor_b) -
           rotate(a.rotation, rows.anchor_a);
}

/// A joint that is free to slide may stay where it is now. What is locked is put as it was solved.
Vec3 wanted_gap(const State& state, const JointRows& rows, Vec3 gap, Quat rotation_a) {
    const auto solved_pose = [&](Index body) {
        if (body == none) return Pose{rows.world_anchor};
        return Pose{state.motions[body].position, state.motions[body].rotation};
    };
    const Pose solved_a = solved_pose(rows.body_a);
    const Vec3 solved = anchor_gap(rows, solved_a, solved_pose(rows.body_b));
    if (rows.mode == linear_mode::distance) {
        const bool keeps = rows.axes[0].lock == no_lock && length(gap) <= length(solved);
        return keeps || gap == Vec3{} ? gap : gap * (length(solved) / length(gap));
    }
    const Quat frame = rotation_a * rows.frame_a;
    const Vec3 locked = unrotate(solved_a.rotation * rows.frame_a, solved);
    Vec3 travel = unrotate(frame, gap);
    for (int axis = 0; axis < 3; ++axis) {
        if (rows.axes[axis].lock != no_lock) travel[axis] = locked[axis];
    }
    return rotate(frame, travel);
}

class Stiffener {
public:
    Stiffener(const Step& step, float now)
        : step_(step),
          state_(step.state),
          members_(step.scratch.sweeps.redirected),
          now_(now),
          linkage_{.first = size_of(members_)} {}

    /// Each member's chord cuts its own corner, so the joints are a little open in mid-step. They
    /// are shut outwards from the body that hit, or from the anchor.
    Linkage run(Index body) {
        take(body);
        for (Index i = linkage_.first; i < members_.size(); ++i) spread_from(members_[i]);
        linkage_.end = size_of(members_);

        const std::span members = std::span(members_).subspan(linkage_.first);
        const Vec3 shared =
            linkage_.anchored ? shift_to_anchor_ / (1 - now_) : narrow(momentum_ / mass_);
        const Index lowest = *std::ranges::min_element(members);
        for (const Index member : members) {
            Course& course = kept_course(step_, member);
            course.moved += shared;
            course.linkage = lowest;
            for (int axis = 0; axis < 3; ++axis) {
                if (freedom_[axis] == 0) course.moved[axis] = 0;
            }
        }
        linkage_.inverse_mass = freedom_ * static_cast<float>(1 / mass_);
        return linkage_;
    }

private:
    Course& take(Index body) {
        Course& course = kept_course(step_, body);
        course.advance_to(now_);
        const double mass = state_.bodies[body].mass;
        mass_ += mass;
        momentum_ += widen(course.moved) * mass;
        for (int axis = 0; axis < 3; ++axis) {
            if (state_.dynamics[body].inverse_mass[axis] == 0) freedom_[axis] = 0;
        }
        course.moved = course.turn = {};
        course.hits += tuning::max_sweep_hits / tuning::max_linkage_hits;
        course.listed = true;
        members_.push_back(body);
        return course;
    }

    [[nodiscard]] Pose end_of(const JointRows& rows, Index body) const {
        return body == none ? Pose{rows.world_anchor} : course_of(step_, body).at(1);
    }

    /// How far `body` must move, for its joint to be shut at the end of the step.
    [[nodiscard]] Vec3 closing_shift(const JointRows& rows, Index body) const {
        const Pose a = end_of(rows, rows.body_a), b = end_of(rows, rows.body_b);
        const Vec3 gap = anchor_gap(rows, a, b);
        const Vec3 shift = wanted_gap(state_, rows, gap, a.rotation) - gap;
        return body == rows.body_b ? shift : -shift;
    }

    /// Each member turns along its own arc, which bends a hinge between two of them in mid-step. So
    /// it is the turn from `parent` to `body` that is interpolated.
    [[nodiscard]] Quat unbent_rotation(Index parent, Index body) const {
        const auto at_end = [&](Index member) { return state_.motions[member].rotation; };
        const auto at_start = [&](Index member) {
            const bool stepped = step_.scratch.spans[member] != 0;
            return stepped ? step_.scratch.last_moves[member].start_rotation : at_end(member);
        };
        const Quat first = conjugate(at_start(parent)) * at_start(body);
        const Quat last = conjugate(at_end(parent)) * at_end(body);
        const Quat turn = from_rotation_vector(rotation_vector(last * conjugate(first)) * now_);
        return normalize(kept_course(step_, parent).pose.rotation * turn * first);
    }

    void spread_from(Index body) {
        state_.for_each_joint(body, [&](Index joint) {
            const JointRows& rows = state_.joint_rows[joint];
            if (rows.transmits) return;  // Its bodies do not move as one.
            const Index other = state_.joints[joint].other(body);
            if (!state_.is_dynamic(other)) {
                if (!std::exchange(linkage_.anchored, true))
                    shift_to_anchor_ = closing_shift(rows, body);
            } else if (!kept_course(step_, other).listed) {
                Course& course = take(other);
                course.pose.rotation = unbent_rotation(body, other);
                course.moved = closing_shift(rows, other) / (1 - now_);
            }
        });
    }

    const Step& step_;
    const State& state_;
    std::vector<Index>& members_;
    float now_;
    Linkage linkage_;
    double mass_ = 0;
    DVec3 momentum_;  ///< kg m a step
    Vec3 freedom_{1, 1, 1};
    Vec3 shift_to_anchor_;
};

}  // namespace

Linkage stiffen_linkage(const Step& step, Index body, float now) {
    // Two members of one linkage have met, and it has been stiffened for the first.
    if (kept_course(step, body).listed) return {};
    return Stiffener(step, now).run(body);
}

void calm_linkage(const Step& step, const Linkage& linkage) {
    const std::span members = std::span(step.scratch.sweeps.redirected)
                                  .subspan(linkage.first, linkage.end - linkage.first);
    DVec3 momentum;
    double mass = 0;
    for (const Index member : members) {
        mass += step.state.bodies[member].mass;
        momentum +=
            widen(kept_course(step, member).velocity) * double{step.state.bodies[member].mass};
    }
    const Vec3 shared = linkage.anchored ? Vec3{} : narrow(momentum / mass);
    for (const Index member : members) {
        Course& course = kept_course(step, member);
        course.velocity = shared + (course.velocity - shared) * tuning::stalled_motion_kept;
        course.spin *= tuning::stalled_motion_kept;
    }
}

}  // namespace fulcrum::physics
