#include <algorithm>
#include <array>

#include "scene/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {
namespace {

BodyType type_of(const Motion& motion) {
    if (motion.dialect == Dialect::khronos) {
        return member_or(motion.json, "isKinematic", false, as_bool) ? BodyType::kinematic
                                                                     : BodyType::dynamic;
    }
    // The last three are from Godot before 4.3.
    constexpr std::array<std::string_view, 6> words{"dynamic", "kinematic", "static",
                                                    "rigid",   "character", "vehicle"};
    constexpr std::array types{BodyType::dynamic, BodyType::kinematic, BodyType::static_,
                               BodyType::dynamic, BodyType::kinematic, BodyType::dynamic};
    return types[word_among(motion.json.at("type"), words)];
}

/// A moment of zero means "from the shape" to OMI, and "infinite" to Khronos.
void read_inertia(File& file, const Node& node, const Motion& motion, BodyDef& def) {
    if (const std::optional<Value> tensor = motion.json.find("inertiaTensor")) {
        std::array<double, 9> numbers{};
        read_numbers(*tensor, numbers);
        const auto row = [&](std::size_t i) {
            return narrow({numbers[i], numbers[i + 1], numbers[i + 2]});
        };
        if (const Result<Inertia> inertia = Inertia::from_matrix({row(0), row(3), row(6)})) {
            def.inertia = inertia.value();
        } else if (numbers != std::array<double, 9>{}) {
            file.warn(node, "the shape gives its inertia, since its inertiaTensor " +
                                inertia.error().cause);
        }
    }
    const std::optional<Value> diagonal = motion.json.find("inertiaDiagonal");
    if (!diagonal) return;
    Inertia inertia{as_vector(*diagonal),
                    member_or(motion.json, "inertiaOrientation", Quat{}, as_rotation)};
    Vec3& moments = inertia.moments;
    const float least = std::min({moments.x, moments.y, moments.z});
    const float most = std::max({moments.x, moments.y, moments.z});
    if (least < 0) diagonal->refuse("must not be negative");
    if (least > 0) {
        def.inertia = inertia;
    } else if (motion.dialect == Dialect::omi) {
        if (most > 0) file.warn(node, "its inertia is given in part, so the shape gives all of it");
    } else if (most == 0) {
        def.lock_rotation = {true, true, true};
    } else {
        file.warn(node, "where its inertia is infinite, the nearest axis of the world is locked");
        std::array<bool, 3> locked{};
        const Mat3 axes = to_matrix(def.rotation * inertia.rotation);
        for (int axis = 0; axis < 3; ++axis) {
            if (moments[axis] > 0) continue;
            const std::array along{std::abs(axes[axis].x), std::abs(axes[axis].y),
                                   std::abs(axes[axis].z)};
            locked[static_cast<std::size_t>(std::ranges::max_element(along) - along.begin())] =
                true;
            moments[axis] = most;
        }
        def.lock_rotation = {locked[0], locked[1], locked[2]};
        def.inertia = inertia;
    }
}

}  // namespace

void read_motion(File& file, const Node& node, const Motion& motion, BodyDef& def) {
    def.type = type_of(motion);
    if (def.type == BodyType::static_) return;
    const Value json = motion.json;
    def.velocity = rotate(def.rotation, member_or(json, "linearVelocity", Vec3{}, as_vector));
    def.angular_velocity =
        rotate(def.rotation, member_or(json, "angularVelocity", Vec3{}, as_vector));
    def.gravity_scale = member_or(json, "gravityFactor", 1.0f, as_float);
    if (const std::optional<Value> centre = json.find("centerOfMass")) {
        def.centre_of_mass =
            narrow(relative_to({def.position, def.rotation}, node.world)(as_point(*centre)));
    }
    if (def.type != BodyType::dynamic) return;

    def.mass = member_or(json, "mass", def.mass, as_non_negative);
    if (def.mass == 0) {
        file.warn(node, "its mass is infinite, so its position is locked");
        def.mass = 1;
        def.lock_position = {true, true, true};
    }
    read_inertia(file, node, motion, def);
}

}  // namespace fulcrum::scene::gltf
