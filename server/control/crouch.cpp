#include "control/crouch.hpp"

#include <algorithm>

#include <fulcrum/control/character.hpp>

#include "control/rigid_body.hpp"

namespace fulcrum {
namespace control {
namespace {

constexpr std::string_view crouched_part = "crouched";
constexpr float least_half_height = 1e-3f;  // m
constexpr float headroom_skin = 0.01f;      // m; what it merely leans on is not in its way

/// Null for a shape that has none.
float* half_height_of(Shape& shape) {
    if (auto* capsule = std::get_if<Capsule>(&shape)) return &capsule->half_height;
    if (auto* cylinder = std::get_if<Cylinder>(&shape)) return &cylinder->half_height;
    auto* box = std::get_if<Box>(&shape);
    return box ? &box->half_extents.y : nullptr;
}

const Collider& lowered_part(const Shape& shape) {
    return std::get<Compound>(shape).children().front();
}

/// Its height is the same.
Shape thinner(Shape shape) {
    const auto thin = [](float& half) { half = std::max(half - headroom_skin, half / 2); };
    if (auto* capsule = std::get_if<Capsule>(&shape)) {
        const float top = capsule->half_height + capsule->radius;
        thin(capsule->radius);
        capsule->half_height = top - capsule->radius;
    }
    if (auto* cylinder = std::get_if<Cylinder>(&shape)) thin(cylinder->radius);
    if (auto* box = std::get_if<Box>(&shape)) thin(box->half_extents.x), thin(box->half_extents.z);
    return shape;
}

}  // namespace

bool is_crouched(const Shape& shape) {
    const auto* compound = std::get_if<Compound>(&shape);
    if (!compound || compound->children().size() != 1) return false;
    const Collider& part = compound->children().front();
    Shape own = part.shape;
    return part.name == crouched_part && part.position.y < 0 && half_height_of(own) != nullptr;
}

const Shape& foot_of(const Shape& shape) {
    return is_crouched(shape) ? lowered_part(shape).shape : shape;
}

bool crouch(BodyDef& body, float share) {
    Shape shorter = body.shape;
    float* half = half_height_of(shorter);
    if (!half) return false;
    const float cap =
        std::holds_alternative<Capsule>(shorter) ? std::get<Capsule>(shorter).radius : 0;
    const float drop = *half - std::max(share * (*half + cap) - cap, least_half_height);
    if (drop < least_half_height) return false;
    *half -= drop;  // This is exact, since `drop` was itself taken from it.
    const Result<Compound> lowered = Compound::create(
        {{.shape = shorter, .position = {0, -drop, 0}, .name = std::string(crouched_part)}});
    if (!lowered) return false;
    body.shape = lowered.value();
    body.centre_of_mass = body.centre_of_mass.value_or(Vec3{});
    return true;
}

bool has_headroom(const World& world, BodyId id, const BodyDef& body) {
    if (!is_crouched(body.shape)) return true;
    const Collider& part = lowered_part(body.shape);
    // It starts a little up, clear of the floor, and ends a little short of the top.
    const float rise = -2 * part.position.y, margin = std::min(headroom_skin, rise / 4);
    const Vec3 up = rotate(body.rotation, Vec3{0, 1, 0});
    const ShapeCast cast{thinner(part.shape),
                         {body.position + widen(up * (part.position.y + margin)), body.rotation},
                         up * (rise - 1.2f * margin)};
    std::array<BodyId, 8> passed{id};
    for (std::size_t count = 1; count < passed.size(); ++count) {
        const auto hit = world.cast_shape(cast, {body.filter.mask, {passed.data(), count}});
        if (!hit) break;
        if (is_firm(world.body_def(hit->body).value(), body)) return false;
        passed[count] = hit->body;
    }
    return true;
}

}  // namespace control

BodyDef standing(BodyDef body) {
    if (!control::is_crouched(body.shape)) return body;
    const Collider& part = control::lowered_part(body.shape);
    Shape taller = part.shape;
    *control::half_height_of(taller) -= part.position.y;
    body.shape = std::move(taller);
    if (body.centre_of_mass == Vec3{}) body.centre_of_mass.reset();
    return body;
}

}  // namespace fulcrum
