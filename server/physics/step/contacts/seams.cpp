// A body that rests on one tile of a floor has sunk a fraction of a millimetre, so it would catch
// on the side or the edge of the next. But a face that holds the body up also keeps it clear of
// anything that lies flush with that face, so such contacts can be switched off.
#include "physics/state/contact_patch.hpp"
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

Index obstacle_of(const State& state, Index contact) {
    return state.pairs[state.contact_nodes[contact].pair].bodies[1];
}

/// How far the collider behind a contact rises above a plane; unknown for a surface.
std::optional<float> top_above(const State& state, Index contact, const DVec3& point, Vec3 up) {
    const Index body = obstacle_of(state, contact);
    const Shape* shape = &state.collidables[body].shape;
    Pose pose = shape_pose(state, body);
    if (const auto* compound = std::get_if<Compound>(shape)) {
        const std::size_t index = state.contact_nodes[contact].child_b;
        if (index >= compound->children().size()) return std::nullopt;  // It was of an older shape.
        const Collider& child = compound->children()[index];
        shape = &child.shape;
        pose = {pose.position + widen(rotate(pose.rotation, child.position)),
                pose.rotation * child.rotation};
    }
    if (!is_solid(*shape)) return std::nullopt;
    const Vec3 tangent = tangent_of(up);
    const Quat up_to_z = conjugate(from_matrix({tangent, cross(up, tangent), up}));
    return dot(narrow(pose.position - point), up) +
           shape_bounds(*shape, up_to_z * pose.rotation).max.z;
}

bool is_flush(const State& state, Index contact, Index support, float tolerance) {
    const Contact& patch = state.contacts[contact];
    const ContactNode& node = state.contact_nodes[contact];
    const Vec3 up = -state.contacts[support].normal;
    if (-dot(patch.normal, up) > 0.999999f) return false;

    const DVec3 point = contact_centre(state, support);
    const Vec3 centre = narrow(contact_centre(state, contact) - point);
    for (int i = 0; i < node.count; ++i) {
        const float height = dot(centre + point_offset(patch, node.count, i), up);
        // Points deeper down are real: the body is over an edge, and reaches below its support.
        if (height > tolerance || height < -contact_margin - tolerance) return false;
    }
    const std::optional<float> top = top_above(state, contact, point, up);
    return top ? std::abs(*top) <= tolerance : !node.on_face_b;
}

}  // namespace

void smooth_seams(State& state, Index body) {
    std::array<Index, 64> found;
    std::size_t count = 0;
    state.for_each_pair(body, [&](Index pair) {
        if (state.is_dynamic(state.pairs[pair].bodies[1])) return;
        state.for_each_contact(pair, [&](Index contact) {
            if (count < found.size()) found[count++] = contact;
        });
    });
    const std::span contacts(found.data(), count);
    const float tolerance = state.collidables[body].margin / 4;
    for (const Index support : contacts) {
        const ContactNode& node = state.contact_nodes[support];
        if (!node.on_face_b || least_separation(state.contacts[support], node.count) > absent / 2) {
            continue;
        }
        for (const Index contact : contacts) {
            const ContactNode& other = state.contact_nodes[contact];
            const bool same_collider = other.pair == node.pair && other.child_b == node.child_b;
            if (!same_collider && is_flush(state, contact, support, tolerance)) {
                switch_off(state.contacts[contact], other.count);
            }
        }
    }
}

}  // namespace fulcrum::physics
