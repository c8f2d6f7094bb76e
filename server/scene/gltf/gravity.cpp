// A node's OMI_physics_gravity.
#include <algorithm>
#include <array>

#include <fulcrum/base/text.hpp>

#include "scene/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {
namespace {

/// The types that pull towards the nearest point of a figure.
constexpr std::array<std::string_view, 5> round_a_figure{"disc", "torus", "line", "wedge",
                                                         "shaped"};

/// Of the points of a line, which are given as one list of numbers.
DVec3 middle_of(const std::vector<Value>& numbers) {
    const std::size_t count = numbers.size() / 3;
    DVec3 sum;
    for (std::size_t i = 0; i < 3 * count; ++i)
        sum[static_cast<int>(i % 3)] += json::within(-1e6, 1e6)(numbers[i]);
    return count > 0 ? sum / static_cast<double>(count) : sum;
}

}  // namespace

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
    } else if (type == "point" || std::ranges::count(round_a_figure, type) > 0) {
        zone.strength = strength;
        zone.unit_distance = member_or(details, "unitDistance", 0.0f, as_non_negative) *
                             static_cast<float>(length(stretch.linear.y));
        zone.centre = narrow(stretch.linear * middle_of(items(find(details, {"points"}))));
        if (type != "point")
            file.warn(node,
                      "its " + in_quotes(type) + " gravity pulls towards one point, its middle");
    } else {
        file.warn(node, "its gravity is left out; it is of the unknown type " + in_quotes(type));
        return std::nullopt;
    }
    return zone;
}

}  // namespace fulcrum::scene::gltf
