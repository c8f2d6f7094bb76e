// Each cell holds what is behind its own planes and in no cell before it. That remainder is cut
// into convex regions: outside a rival's first plane; inside that but outside its second; and so
// on.
#include "physics/state/immersion.hpp"

#include <tuple>

#include "physics/shapes/interior.hpp"
#include "physics/state/field_search.hpp"

namespace fulcrum::physics {
namespace {

/// m. Pools that are meant to lie one on another may be this far apart.
constexpr double pool_gap = 1e-3;

Quaternion<double> in_doubles(Quat q) {
    return normalize(Quaternion<double>{q.x, q.y, q.z, q.w});
}

/// Whether they face away from each other, with nothing behind both.
bool are_disjoint(const HalfSpace& a, const HalfSpace& b) {
    return length_squared(a.normal + b.normal) < 1e-18 && a.offset + b.offset < 1e-9;
}

}  // namespace

ImmersionFinder::Frame ImmersionFinder::Frame::of_child(const Collider& child) const {
    return {origin + rotate(rotation, widen(child.position)),
            rotation * in_doubles(child.rotation)};
}

ImmersionFinder::Frame ImmersionFinder::frame_of(const State& state, Index body, const DVec3& from,
                                                 float time) {
    Motion motion = state.motions[body];
    motion.position += widen(motion.velocity * time);
    if (motion.angular_velocity != Vec3{})
        motion.rotation = from_rotation_vector(motion.angular_velocity * time) * motion.rotation;
    const Pose pose = shape_pose(state.collidables[body], motion);
    return {pose.position - from, in_doubles(pose.rotation)};
}

void ImmersionFinder::add_cells(const State& state, const ForceField& field, const DVec3& point,
                                float radius, float time) {
    if (!field.fluid && !field.wind) return;
    const Collidable& collidable = state.collidables[field.body];
    const Motion& motion = state.motions[field.body];
    const Fluid medium =
        field.fluid ? *field.fluid : Fluid{field.wind->density, 1, field.wind->velocity};
    const Frame frame = frame_of(state, field.body, point, time);
    const DVec3 spin = widen(motion.angular_velocity);
    const DVec3 arm = point - motion.position - widen(motion.velocity * time);
    Cell cell{.shape = &collidable.shape,
              .frame = frame,
              .filter = collidable.filter,
              .body = field.body,
              .liquid = field.fluid.has_value(),
              .density = medium.density,
              .drag = medium.drag,
              .flow = rotate(frame.rotation, widen(medium.flow)) + widen(motion.velocity) +
                      cross(spin, arm),
              .spin = spin};
    const auto* compound = std::get_if<Compound>(&collidable.shape);
    if (compound == nullptr) return cells_.push_back(cell);
    children_.clear();
    list_children_near(*compound, narrow(frame.local({})), radius, children_);
    for (const std::uint32_t index : children_) {
        const Collider& child = compound->children()[index];
        cell.shape = &child.shape, cell.child = index;
        cell.frame = frame.of_child(child);
        cell.filter = child.filter.value_or(collidable.filter);
        cells_.push_back(cell);
    }
}

void ImmersionFinder::list_cells(const State& state, const DVec3& point, float radius, float time,
                                 Index visitor) {
    cells_.clear();
    const Aabb box = bounds::placed(bounds::grown({}, radius), point);
    for_each_field_near(state, box, time, visitor, [&](const ForceField& field) {
        add_cells(state, field, point, radius, time);
    });
    // A client numbers bodies in its own way, so the index is the last resort.
    std::ranges::sort(cells_, {}, [](const Cell& cell) {
        const DVec3& at = cell.frame.origin;
        return std::tuple(!cell.liquid, -cell.density, -length_squared(cell.flow), -cell.drag, at.x,
                          at.y, at.z, cell.body, cell.child);
    });
}

void ImmersionFinder::find_planes(Cell& cell, const Shape& solid, const Frame& frame) {
    const DVec3 origin = cell.frame.local(frame.origin);
    const Quaternion<double> to_solid = conjugate(frame.rotation) * cell.frame.rotation;
    const DVec3 middle = unrotate(to_solid, widen(shape_mass(solid).centre_of_mass));
    faces_.clear();
    list_half_spaces(*cell.shape, origin + middle, faces_);
    cell.first_plane = planes_.size();
    for (const HalfSpace& face : faces_) {
        const HalfSpace cut{rotate(to_solid, face.normal), face.offset - dot(face.normal, origin)};
        if (reach_along(solid, cut.normal) <= cut.offset) continue;
        if (-reach_along(solid, -cut.normal) >= cut.offset) return void(cell.meets = false);
        planes_.push_back(cut);
    }
    cell.end_plane = planes_.size();
}

/// Adds what is behind `cuts_`, and in none of the cells from `rival` up to `cell`.
void ImmersionFinder::add_uncovered(const Shape& solid, std::size_t rival, std::size_t cell,
                                    Portion& sum) {
    const auto is_shut_out = [&](const HalfSpace& plane) {
        return std::ranges::any_of(cuts_,
                                   [&](const auto& cut) { return are_disjoint(cut, plane); });
    };
    const auto planes_of = [&](const Cell& other) {
        return std::span(planes_).subspan(other.first_plane, other.end_plane - other.first_plane);
    };
    while (rival < cell &&
           (!cells_[rival].meets || std::ranges::any_of(planes_of(cells_[rival]), is_shut_out))) {
        ++rival;
    }
    const Portion whole = portion_within(solid, cuts_);
    if (rival == cell) return sum += whole;
    if (whole.volume <= 0) return;
    const std::size_t held = cuts_.size();
    for (const HalfSpace& plane : planes_of(cells_[rival])) {
        if (is_shut_out(plane.complement())) continue;
        cuts_.push_back(plane.complement());
        add_uncovered(solid, rival + 1, cell, sum);
        cuts_.back() = plane;
    }
    cuts_.resize(held);
}

double ImmersionFinder::depth_in(const Cell& cell, const DVec3& point, const DVec3& up) {
    const DVec3 local = cell.frame.local(point), way = unrotate(cell.frame.rotation, up);
    faces_.clear();
    list_half_spaces(*cell.shape, local, faces_);
    double depth = model::max_coordinate;
    for (const HalfSpace& face : faces_) {
        const double rate = dot(face.normal, way);
        if (rate > 1e-6) depth = std::min(depth, (face.offset - dot(face.normal, local)) / rate);
    }
    return std::max(depth, 0.0);
}

void ImmersionFinder::immerse(const Shape& solid, const Frame& frame, Filter filter,
                              const DVec3& up) {
    planes_.clear();
    const std::size_t first = found_.size();
    for (std::size_t i = 0; i < cells_.size(); ++i) {
        Cell& cell = cells_[i];
        cell.meets = can_meet(cell.filter, filter);
        if (cell.meets) find_planes(cell, solid, frame);
        if (!cell.meets) continue;
        cuts_.assign(planes_.data() + cell.first_plane, planes_.data() + cell.end_plane);
        Portion portion;
        add_uncovered(solid, 0, i, portion);
        // What is less is rounding, and has no centroid to speak of.
        if (portion.volume <= 1e-12 * shape_mass(solid).volume) continue;

        if (found_.size() == first || found_.back().liquid != cell.liquid)
            found_.push_back({&solid, frame.rotation, cell.liquid});
        Immersion& sum = found_.back();
        const DVec3 centre = frame.origin + rotate(frame.rotation, portion.moment / portion.volume);
        const double mass = cell.density * portion.volume, dragging = mass * cell.drag;
        sum.volume += portion.volume, sum.mass += mass, sum.dragging += dragging;
        sum.centre += centre * mass;
        sum.flow += (cell.flow + cross(cell.spin, centre)) * dragging;
        sum.spin += cell.spin * dragging;
        if (!cell.liquid) continue;
        sum.depth += depth_in(cell, centre, up) * mass;
        if (portion.volume > wettest_volume_)
            wettest_volume_ = portion.volume, wettest_point_ = centre;
    }
    for (Immersion& sum : std::span(found_).subspan(first)) {
        sum.centre *= 1 / sum.mass, sum.depth /= sum.mass;
        if (sum.dragging > 0) sum.flow *= 1 / sum.dragging, sum.spin *= 1 / sum.dragging;
    }
}

std::span<const Immersion> ImmersionFinder::find(const State& state, Index body, float time,
                                                 const DVec3& up) {
    const Collidable& collidable = state.collidables[body];
    const Motion& motion = state.motions[body];
    const DVec3 centre = motion.position + widen(motion.velocity * time);
    found_.clear();
    wettest_volume_ = 0;
    list_cells(state, centre, collidable.extent.outer_radius, time, body);
    if (cells_.empty()) return {};
    const Frame frame = frame_of(state, body, centre, time);
    if (const auto* compound = std::get_if<Compound>(&collidable.shape)) {
        for (const Collider& child : compound->children())
            immerse(child.shape, frame.of_child(child), child.filter.value_or(collidable.filter),
                    up);
    } else {
        immerse(collidable.shape, frame, collidable.filter, up);
    }
    return found_;
}

std::optional<FluidSample> ImmersionFinder::sample(const State& state, const DVec3& point,
                                                   Filter filter, const DVec3& up, Index visitor) {
    constexpr int most_layers = 64;
    std::optional<FluidSample> found;
    double depth = 0;
    for (int layer = 0; layer < most_layers && depth < model::max_coordinate; ++layer) {
        const double above = found ? depth + pool_gap : 0;
        list_cells(state, point + up * above, 0, 0, visitor);
        const auto cell = std::ranges::find_if(cells_, [&](const Cell& each) {
            return each.liquid &&
                   holds_point(*each.shape, each.filter, each.frame.local({}), filter);
        });
        if (cell == cells_.end()) break;
        depth = above + depth_in(*cell, {}, up);
        if (!found) {
            found = {.zone = state.id_of(cell->body),
                     .up = narrow(up),
                     .density = cell->density,
                     .flow = narrow(cell->flow)};
        }
        found->depth = static_cast<float>(depth);
    }
    return found;
}

}  // namespace fulcrum::physics
