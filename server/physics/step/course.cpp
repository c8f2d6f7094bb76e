#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// A body that set out as forecast, and took on its last velocity at the time t, has moved by
///   t expected + (1 - t) last.
void find_bend(Course& course, const Collidable& collidable, Vec3 expected, Vec3 last) {
    const Vec3 change = expected - last, lead = course.moved - last;
    if (length_squared(change) <= collidable.margin * collidable.margin) return;
    const float time = dot(lead, change) / length_squared(change);
    const float tolerance = tuning::tolerated_depth * collidable.extent.inner_radius;
    if (std::min(time, 1 - time) * length(change) <= tolerance) return;
    if (length(lead - change * time) > tuning::bend_fit * length(change)) return;
    course.bend = time;
    course.moved_before = last + lead / time;
    course.moved = last;
}

DVec3 position_at(const Course& course, float when) {
    const DVec3 straight = course.pose.position + widen(course.moved * (when - course.time));
    if (when >= course.bend) return straight;
    return straight + widen((course.moved - course.moved_before) * (course.bend - when));
}

}  // namespace

Pose Course::at(float when) const {
    const float elapsed = when - time;
    const bool turns = !round && elapsed != 0 && turn != Vec3{};
    return {
        position_at(*this, when),
        turns ? normalize(from_rotation_vector(turn * elapsed) * pose.rotation) : pose.rotation};
}

void Course::advance_to(float when) {
    const Pose later = at(when);
    if (when < bend) moved += (moved_before - moved) * ((bend - when) / (1 - when));
    // A spin that is fixed in the body has the same energy at any rotation.
    if (later.rotation != pose.rotation)
        spin = rotate(later.rotation, unrotate(pose.rotation, spin));
    pose = later;
    time = when;
    bend = 0;
}

Course unturned_course_of(const Step& step, Index body) {
    const State& state = step.state;
    const Motion& end = state.motions[body];
    Course course{.body = body,
                  .time = 1,
                  .pose = {end.position, end.rotation},
                  .velocity = end.velocity,
                  .spin = end.angular_velocity,
                  .round = state.collidables[body].extent.turn_radius == 0};
    const auto span = static_cast<float>(step.scratch.spans[body]);
    if (span == 0) return course;
    const LastMove& last_move = step.scratch.last_moves[body];
    course.moved = last_move.moved;
    if (state.activities[body].constrained)
        find_bend(course, state.collidables[body], last_move.expected,
                  end.velocity * (span * state.steps.length));
    return course;
}

Course course_of(const Step& step, Index body) {
    const SweepMemory& memory = step.scratch.sweeps;
    if (memory.course_of[body] != none) return memory.courses[memory.course_of[body]];

    Course course = unturned_course_of(step, body);
    const auto span = static_cast<float>(step.scratch.spans[body]);
    const LastMove& last_move = step.scratch.last_moves[body];
    if (course.round) {
        course.turn = course.spin * (span * step.state.steps.length);
    } else if (span > 0 && last_move.turned > 0) {
        course.turn = rotation_vector(course.pose.rotation * conjugate(last_move.start_rotation));
    }
    return course;
}

Course& kept_course(const Step& step, Index body) {
    SweepMemory& memory = step.scratch.sweeps;
    if (memory.course_of[body] == none) {
        memory.courses.push_back(course_of(step, body));
        memory.course_of[body] = size_of(memory.courses) - 1;
    }
    return memory.courses[memory.course_of[body]];
}

Aabb reach_of(const Collidable& collidable, const DVec3& position, Vec3 travel) {
    const Aabb box = bounds::grown({}, collidable.extent.outer_radius);
    return bounds::swept(bounds::placed(box, position), travel);
}

Aabb reach_of(const Collidable& collidable, const Course& course, float now) {
    const float turning = std::max(now, course.bend);
    const DVec3 corner = position_at(course, turning);
    const Aabb after = reach_of(collidable, corner, course.moved * (1 - turning));
    if (turning == now) return after;
    return bounds::joined(after,
                          reach_of(collidable, corner, course.moved_before * (now - turning)));
}

}  // namespace fulcrum::physics
