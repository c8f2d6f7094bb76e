// A node's OMI_physics_gravity.
#include <fulcrum/base/text.hpp>

#include "scene/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {

std::optional<GravityZone> read_gravity_zone(File& file, const Node& node, const Affine& stretch) {
    const std::optional<Value> json = find(node.json, {"extensions", "OMI_physics_gravity"});
    if (!json) return std::nullopt;
    const std::string_view type = json->at("type").text();
    const std::optional<Value> details = json->find(type);
    const float strength = json::within(-1e4, 1e4)(json->at("gravity"));
    GravityZone zone{.priority = member_or(json, "priority", 0.0f, json::within(-1e9, 1e9)),
                     .additive = !member_or(json, "stop", false, as_bool),
                     .replace = member_or(json, "replace", false, as_bool)};
    if (type == "directional") {
        const DVec3 way =
            stretch.linear * widen(member_or(details, "direction", Vec3{0, -1, 0}, as_direction));
        zone.acceleration = way == DVec3{} ? Vec3{} : narrow(normalize(way)) * strength;
    } else if (type == "point") {
        zone.strength = strength;
        zone.unit_distance = member_or(details, "unitDistance", 0.0f, as_non_negative) *
                             static_cast<float>(length(stretch.linear.y));
    } else {
        file.warn(node, "its gravity is left out; it is " + in_quotes(type) +
                            R"(, and Fulcrum reads "directional" and "point")");
        return std::nullopt;
    }
    return zone;
}

}  // namespace fulcrum::scene::gltf
