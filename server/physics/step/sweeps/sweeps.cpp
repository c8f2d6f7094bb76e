// The last guard against tunnelling, for paths that the contacts did not foresee: a spin, a bounce
// or a blow within the step.
//
// All threads look for each fast body's first hit. One then takes the hits in order of time: the
// bodies bounce, and look for their next hits in what is left of the step.
#include "physics/step/sweeps/sweeps.hpp"

#include "physics/state/contact_patch.hpp"

namespace fulcrum::physics {
namespace {

/// Whether a turning obstacle's surface, where a body is, has moved far relative to that body.
bool outran(const Step& step, Index obstacle, Index body) {
    const State& state = step.state;
    const Vec3 turn = state.motions[obstacle].angular_velocity * state.steps.length;
    const Vec3 arm = narrow(state.motions[body].position - state.motions[obstacle].position);
    const Vec3 own = step.scratch.spans[body] != 0 ? step.scratch.last_moves[body].moved : Vec3{};
    const Vec3 relative = step.scratch.last_moves[obstacle].moved + cross(turn, arm) - own;
    const ShapeExtent& extent = state.collidables[body].extent;
    const float swept = length(cross(turn, arm)), across = length(turn) * extent.outer_radius;
    return std::min(length(relative), swept) + across >
           tuning::tolerated_depth * extent.inner_radius;
}

/// A kinematic body that turns fast is replaced by the bodies that it may have hit.
void add_victims(const Step& step, std::vector<Index>& fast) {
    const State& state = step.state;
    for (std::size_t i = 0, count = fast.size(); i < count; ++i) {
        const Index body = fast[i];
        if (state.is_dynamic(body)) continue;
        state.for_each_pair(body, [&](Index pair) {
            const Index other = state.pairs[pair].other(body);
            if (!state.is_dynamic(other) || state.collidables[other].sensor) return;
            if (!kept_apart(state, state.pairs[pair]) && outran(step, body, other))
                fast.push_back(other);
        });
    }
    std::erase_if(fast, [&](Index body) { return !state.is_dynamic(body); });
}

/// The tree has the boxes that were forecast, in which a body that has strayed is not to be found.
void stretch_box(const Step& step, const Course& course, float now) {
    step.state.movers.move(course.body, reach_of(step.state.collidables[course.body], course, now));
    step.scratch.sweeps.stretched.push_back(course.body);
}

void find_first_hits(const Step& step, const std::vector<Index>& fast) {
    const State& state = step.state;
    Scratch& scratch = step.scratch;
    for (const Index body : std::span(fast).first(state.ccd_bodies > 0 ? fast.size() : 0)) {
        if (state.activities[body].surprise > state.collidables[body].margin)
            stretch_box(step, unturned_course_of(step, body), 0);
    }
    scratch.workers.share(size_of(fast), 16, [&](Index begin, Index end, unsigned worker) {
        for (const Index body : std::span(fast).subspan(begin, end - begin)) {
            if (const std::optional<SweepHit> hit = next_hit(step, body, 0))
                scratch.per_thread[worker].hits.push_back(*hit);
        }
    });
    // A sorted list is a heap. A body may have been listed as fast for more than one reason.
    std::vector<SweepHit>& hits = step.merged(&ThreadScratch::hits);
    scratch.sweeps.queue.assign(hits.begin(), std::unique(hits.begin(), hits.end()));
    hits.clear();
}

void queue_next_hit(const Step& step, Index body, float now) {
    const std::optional<SweepHit> hit = next_hit(step, body, now);
    if (!hit) return;
    step.scratch.sweeps.queue.push_back(*hit);
    std::ranges::push_heap(step.scratch.sweeps.queue, std::greater{});
}

void take_hit(const Step& step, const SweepHit& hit) {
    SweepMemory& memory = step.scratch.sweeps;
    for (const Index body : {hit.body, hit.other}) {
        const Course course = course_of(step, body);
        if (course.bend > 0 && course.bend < hit.time)
            memory.corners.push_back(
                {body, size_of(memory.corners), course.at(course.bend).position});
    }
    respond_to(step, hit);
    for (const Index body : memory.redirected) {
        Course& course = kept_course(step, body);
        ++course.version;
        course.listed = false;
        if (course.stopped()) course.stop();
        memory.corners.push_back({body, size_of(memory.corners), course.pose.position});
        stretch_box(step, course, hit.time);
    }
    for (const Index body : memory.redirected) queue_next_hit(step, body, hit.time);
}

void take_hits_in_order(const Step& step) {
    SweepMemory& memory = step.scratch.sweeps;
    const auto version_of = [&](Index body) {
        return memory.course_of[body] == none ? 0 : memory.courses[memory.course_of[body]].version;
    };
    while (!memory.queue.empty()) {
        std::ranges::pop_heap(memory.queue, std::greater{});
        const SweepHit hit = memory.queue.back();
        memory.queue.pop_back();
        if (hit.body_version != version_of(hit.body)) continue;
        if (hit.other_version == version_of(hit.other)) {
            take_hit(step, hit);
        } else {
            queue_next_hit(step, hit.body, hit.time);
        }
    }
}

/// Sensors along the new path have no pair with the body yet.
void pair_with_sensors(const Step& step) {
    State& state = step.state;
    std::vector<Corner>& corners = step.scratch.sweeps.corners;
    std::ranges::sort(corners, {}, [](const Corner& c) { return std::pair(c.body, c.order); });
    std::vector<std::uint64_t>& keys = step.scratch.per_thread[0].found_pairs;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Index body = corners[i].body;
        const bool last = i + 1 == corners.size() || corners[i + 1].body != body;
        const DVec3 to = last ? state.motions[body].position : corners[i + 1].position;
        const Aabb leg = reach_of(state.collidables[body], to, narrow(corners[i].position - to));
        for (const BoxTree* tree : {&state.obstacles, &state.movers}) {
            tree->search(leg, [&](Index other) {
                if (state.collidables[other].sensor) keys.push_back(pair_key(state, body, other));
            });
        }
    }
    std::ranges::sort(keys);
    for (const std::uint64_t key : keys) {
        const auto a = static_cast<Index>(key >> 32U), b = static_cast<Index>(key);
        if (key != 0 && find_pair(state, a, b) == none) create_pair(state, a, b);
    }
    keys.clear();
}

void end_course(const Step& step, Course& course) {
    State& state = step.state;
    const Index body = course.body;
    const Dynamics& dynamics = state.dynamics[body];
    course.advance_to(1);
    const Vec3 spin = scale(course.spin, dynamics.turn_freedom);
    const float excess = length(spin) / dynamics.max_angular_speed;

    Motion& motion = state.motions[body];
    step.scratch.last_moves[body].moved += narrow(course.pose.position - motion.position);
    motion = {course.pose.rotation, course.velocity, excess > 1 ? spin / excess : spin,
              course.pose.position};
    if (!state.activities[body].awake) wake(state, body);
    state.activities[body].still_time = 0;
    if (step.scratch.spans[body] == 0) touch(state, body);
    forget_forecast(state, body);
}

/// Puts an impulse on the pair's contact, from where it is reported like any other. A contact that
/// is made for this does nothing else, and lasts until the next step looks at the pair.
void record_strike(State& state, const Strike& strike) {
    const std::uint64_t key = pair_key(state, strike.a, strike.b);
    const auto a = static_cast<Index>(key >> 32U), b = static_cast<Index>(key);
    if (find_pair(state, a, b) == none) create_pair(state, a, b);
    const Index pair = find_pair(state, a, b);
    if (state.pairs[pair].first_contact == none) add_contact(state, pair, {}, {.count = 1});
    const Index index = state.pairs[pair].first_contact;
    Contact& contact = state.contacts[index];
    if (contact.impulse == 0) {
        switch_off(contact, state.contact_nodes[index].count);
        contact.normal = a == strike.a ? strike.normal : -strike.normal;
        contact.arm_b = narrow(strike.point - state.motions[b].position);
    }
    contact.impulse += strike.impulse;
}

}  // namespace

void stop_tunnelling(const Step& step) {
    State& state = step.state;
    SweepMemory& memory = step.scratch.sweeps;
    memory.course_of.resize(state.bodies.size(), none);
    memory.corners.clear();

    std::vector<Index>& fast = step.gathered(&ThreadScratch::fast);
    add_victims(step, fast);
    find_first_hits(step, fast);
    fast.clear();
    take_hits_in_order(step);

    for (const Index body : memory.stretched) state.movers.move(body, state.proxies[body].box);
    for (Course& course : memory.courses) {
        end_course(step, course);
        memory.course_of[course.body] = none;
    }
    for (const Strike& strike : memory.strikes) record_strike(state, strike);
    pair_with_sensors(step);
    memory.stretched.clear(), memory.courses.clear(), memory.strikes.clear();
}

}  // namespace fulcrum::physics
