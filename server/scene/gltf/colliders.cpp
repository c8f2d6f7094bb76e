#include <algorithm>
#include <array>

#include <fulcrum/base/text.hpp>

#include "scene/geometry/materials.hpp"
#include "scene/geometry/triangles.hpp"
#include "scene/gltf/gltf.hpp"
#include "scene/splitting/split.hpp"

namespace fulcrum::scene::gltf {
namespace {

/// The shape's entry in its extension's list, and the object in it that holds its sizes.
struct ShapeEntry {
    std::string_view type;
    Value sizes;
};

/// Khronos wraps the choice of shape in `geometry`. OMI, and Khronos's early drafts, do not.
std::optional<Value> geometry_of(const Volume& volume) {
    const std::optional<Value> wrapped = find(volume.json, {"geometry"});
    return wrapped ? wrapped : volume.json;
}

ShapeEntry shape_entry(File& file, Value index, Dialect dialect) {
    const Value json = file.entry(
        index,
        {"extensions", dialect == Dialect::khronos ? "KHR_implicit_shapes" : "OMI_physics_shape",
         "shapes"});
    const std::string_view type = json.at("type").text();
    return {type, json.find(type).value_or(json)};
}

/// A sphere, a capsule or a cylinder along y, whose two ends may differ.
struct TaperedShape {
    float half_height = 0;      ///< Between the centres of its ends.
    float top = 0, bottom = 0;  ///< Radii.
    bool capped = true;
};

TaperedShape read_round(const ShapeEntry& entry, Dialect dialect) {
    const auto size = [&](std::string_view key, float fallback) {
        return member_or(entry.sizes, key, fallback, as_non_negative);
    };
    const bool sphere = entry.type == "sphere", cylinder = entry.type == "cylinder";
    const bool khronos = dialect == Dialect::khronos;
    const float radius = size("radius", khronos && !sphere ? 0.25f : 0.5f);
    if (sphere) return {0, radius, radius};
    // With one `radius`, as Godot writes it, a capsule's height includes its caps.
    const bool overall = cylinder || entry.sizes.find("radius");
    const float height = size("height", khronos ? 0.5f : overall ? 2.0f : 1.0f);
    const float caps = overall && !cylinder ? radius : 0;
    return {std::max(height / 2 - caps, 0.0f), size("radiusTop", radius),
            size("radiusBottom", radius), !cylinder};
}

std::vector<Vec3> points_on(const TaperedShape& round) {
    constexpr int sides = 16, rings_per_cap = 3;
    std::vector<Vec3> points;
    for (const float end : {-1.0f, 1.0f}) {
        const float radius = end > 0 ? round.top : round.bottom;
        // The wider end of a tapered capsule shows more than half of its sphere.
        const int reach = round.capped ? rings_per_cap : 0;
        for (int ring = -reach; ring <= reach; ++ring) {
            const SinCos up = sin_cos(pi / 2 * static_cast<float>(ring) / rings_per_cap);
            for (int side = 0; side < sides; ++side) {
                const SinCos about = sin_cos(2 * pi * static_cast<float>(side) / sides);
                points.push_back(Vec3{up.cos * about.cos, up.sin, up.cos * about.sin} * radius +
                                 Vec3{0, end * round.half_height, 0});
            }
        }
    }
    return points;
}

constexpr double tolerance = 1e-4;

bool nearly(double a, double b) {
    return std::abs(a - b) <= tolerance * std::max(a, b);
}

/// The scale along each axis, if the transform has no shear.
std::optional<Vec3> plain_scale(const Affine& stretch) {
    DVec3 scale;
    for (int axis = 0; axis < 3; ++axis) {
        DVec3 column = stretch.linear[axis];
        scale[axis] = std::abs(std::exchange(column[axis], 0));
        if (length(column) > tolerance * scale[axis]) return std::nullopt;
    }
    return narrow(scale);
}

template <class Built>
Shape built(Result<Built> result, const Node& node) {
    if (!result) node.json.refuse(result.error().cause);
    return std::move(result).value();
}

Shape stretched_hull(std::vector<Vec3> points, const Affine& stretch, const Node& node) {
    for (Vec3& point : points) point = narrow(stretch.linear * widen(point));
    return built(convex_hull(points), node);
}

/// The vertices of a flat mesh, moved to either side by 5 mm, or by more if it is very large.
std::vector<Vec3> thickened(const MeshDef& mesh) {
    DVec3 normal;
    float size = 0;
    for (const auto& [i, j, k] : mesh.triangles) {
        const Vec3 a = mesh.vertices[i];
        const DVec3 area = cross(widen(mesh.vertices[j] - a), widen(mesh.vertices[k] - a));
        if (length_squared(area) > length_squared(normal)) normal = area;
    }
    for (const Vec3& vertex : mesh.vertices)
        size = std::max(size, length(vertex - mesh.vertices[0]));
    if (normal == DVec3{}) return {};
    const Vec3 offset = narrow(normalize(normal)) * std::max(0.005f, size / 1000);
    std::vector<Vec3> points;
    for (const Vec3& vertex : mesh.vertices)
        points.insert(points.end(), {vertex - offset, vertex + offset});
    return points;
}

Shape make_box(Value sizes, const Affine& stretch, const Node& node) {
    const Vec3 half = member_or(sizes, "size", Vec3{1, 1, 1}, as_vector) / 2;
    if (const std::optional<Vec3> factors = plain_scale(stretch)) return Box{scale(half, *factors)};
    std::vector<Vec3> corners;
    for (const float x : {-half.x, half.x}) {
        for (const float y : {-half.y, half.y})
            corners.insert(corners.end(), {{x, y, -half.z}, {x, y, half.z}});
    }
    return stretched_hull(std::move(corners), stretch, node);
}

Shape make_round(File& file, const TaperedShape& round, const Affine& stretch, const Node& node) {
    const std::optional<Vec3> s = plain_scale(stretch);
    if (s && round.top == round.bottom && nearly(s->x, s->z) &&
        (!round.capped || nearly(s->x, s->y))) {
        const float radius = round.top * s->x, half_height = round.half_height * s->y;
        if (!round.capped) return Cylinder{radius, half_height};
        if (half_height == 0) return Sphere{radius};
        return Capsule{radius, half_height};
    }
    file.warn(node, "its round shape is tapered or unevenly scaled, so a hull stands in for it");
    return stretched_hull(points_on(round), stretch, node);
}

/// A rectangle, or all of the plane if a size is missing. It faces up.
Shape make_plane(File& file, Value sizes, const Affine& stretch, const Node& node) {
    if (member_or(sizes, "doubleSided", false, as_bool))
        file.warn(node, "its plane is solid from above only");
    if (!sizes.find("sizeX") || !sizes.find("sizeZ")) {
        if (sizes.find("sizeX") || sizes.find("sizeZ"))
            file.warn(node, "its plane is endless both ways");
        return Plane{{0, stretch.linear.y.y < 0 ? -1.0f : 1.0f, 0}};
    }
    const float x = as_positive(sizes.at("sizeX")) / 2, z = as_positive(sizes.at("sizeZ")) / 2;
    MeshDef mesh{{{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}}, {{0, 1, 2}, {0, 2, 3}}};
    transform(mesh, stretch);
    return built(Mesh::create(std::move(mesh)), node);
}

std::optional<Shape> make_primitive(File& file, const ShapeEntry& entry, const Volume& volume,
                                    const Affine& stretch) {
    const Node& node = *volume.node;
    if (entry.type == "box") return make_box(entry.sizes, stretch, node);
    if (entry.type == "plane") return make_plane(file, entry.sizes, stretch, node);
    if (entry.type == "sphere" || entry.type == "capsule" || entry.type == "cylinder") {
        return make_round(file, read_round(entry, volume.dialect), stretch, node);
    }
    file.warn(node, "its shape is left out; " + in_quotes(entry.type) +
                        " is not a type that Fulcrum reads");
    return std::nullopt;
}

}  // namespace

bool has_geometry(const Volume& volume) {
    const std::optional<Value> geometry = geometry_of(volume);
    return !geometry ||
           std::ranges::any_of(std::array{"shape", "node", "mesh"}, [&](const char* key) {
               return member_or(geometry, key, -1.0f, as_float) >= 0;
           });
}

std::optional<Collider> Colliders::make(const Volume& volume, const Pose& frame, BodyType type) {
    return for_node(*volume.node, [&] {
        std::optional<Collider> collider = place(volume, frame, type);
        if (!collider) return collider;
        if (const Status valid = validate(collider->shape); !valid)
            volume.node->json.refuse(valid.error().message());
        collider->material = read_material(file_, volume);
        collider->filter = read_filter(file_, volume);
        collider->material_name = read_material_name(file_, volume);
        collider->name = surface_name(volume.node->name());
        return collider;
    });
}

std::optional<Collider> Colliders::place(const Volume& volume, const Pose& frame, BodyType type) {
    const Node& node = *volume.node;
    if (volume.world().linear == DMat3{}) {
        file_.warn(node, "it is scaled to nothing, and so left out");
        return std::nullopt;
    }
    const Affine in_body = relative_to(frame, volume.world());
    const std::optional<Value> geometry = geometry_of(volume);
    bool convex = member_or(geometry, "convexHull", false, as_bool);
    Source source = &node;
    if (!geometry) {
        source = node.json.at("mesh");
    } else if (const std::optional<Value> mesh = geometry->find("mesh")) {
        source = *mesh;
    } else if (const std::optional<Value> other = geometry->find("node")) {
        source = &file_.node(*other);
    } else if (const ShapeEntry entry = shape_entry(file_, geometry->at("shape"), volume.dialect);
               entry.type == "trimesh" || entry.type == "convex" || entry.type == "hull") {
        convex = entry.type != "trimesh";
        source = entry.sizes.at("mesh");
    } else {
        const Pose pose = rigid_part(in_body);
        std::optional<Shape> shape =
            make_primitive(file_, entry, volume, relative_to(pose, in_body));
        if (!shape) return std::nullopt;
        return Collider{std::move(*shape), narrow(pose.position), pose.rotation};
    }
    std::optional<Shape> shape = from_triangles(source, node, in_body, convex, type);
    if (!shape) return std::nullopt;
    return Collider{std::move(*shape)};
}

Shape Colliders::split(const MeshDef& mesh, const Node& user) {
    const Result<SplitMesh> hulls = split_into_hulls(mesh);
    if (!hulls) user.json.refuse(hulls.error().cause);
    if (!hulls->warning.empty()) file_.warn(user, hulls->warning);
    file_.import().hull_triangles += mesh.triangles.size();
    return hulls->shape;
}

MeshDef Colliders::gather(const Source& source, const Node& user) {
    if (const Value* index = std::get_if<Value>(&source)) {
        const bool drawn = member_or(user.json, "mesh", -1.0f, as_float) == index->number();
        return drawn ? node_triangles(file_, user) : mesh_triangles(file_, *index, user);
    }
    // The named node's own transform does not count: its meshes are in the frame of the collider.
    const Node* top = std::get<const Node*>(source);
    std::map<const Node*, Affine> to_top{{top, {}}};
    MeshDef mesh;
    for (const Node* node : top->subtree()) {
        if (node != top) to_top[node] = to_top[node->parent] * node->local;
        if (node == &user) {  // Each of its instances has a collider of its own.
            append(mesh, node_triangles(file_, user), to_top[node]);
        } else {
            append_drawn(file_, *node, to_top[node], mesh);
        }
    }
    return mesh;
}

std::optional<Shape> Colliders::from_triangles(const Source& source, const Node& user,
                                               const Affine& transform, bool convex,
                                               BodyType type) {
    const Value* index = std::get_if<Value>(&source);
    const bool personal = find(user.json, {"weights"}) || (index == nullptr && is_instanced(user));
    // Uses of a mesh differ by rounding once their rotation is taken out, so round the key. That is
    // done to a share of the scale, which is tiny for quantised vertices. The factor keeps round
    // scales away from the powers of two at which the share changes.
    const DMat3& linear = transform.linear;
    int exponent = 0;
    std::frexp(1.37 * std::max({length(linear.x), length(linear.y), length(linear.z)}), &exponent);
    const double unit = std::ldexp(1.0, exponent - 1);
    std::array<std::int64_t, 16> key{
        index != nullptr ? whole<std::int64_t>(0, INT32_MAX)(*index)
                         : ~static_cast<std::int64_t>(std::get<const Node*>(source)->index),
        convex                      ? 1
        : type == BodyType::dynamic ? 2
                                    : 0,
        personal ? static_cast<std::int64_t>(user.index) : -1, exponent};
    std::size_t filled = 4;
    for (const DVec3& v :
         {linear.x / unit, linear.y / unit, linear.z / unit, transform.translation}) {
        for (const double number : {v.x, v.y, v.z})
            key[filled++] = std::llround(std::clamp(number, -1e12, 1e12) * 1e6);
    }
    if (const auto known = shapes_.find(key); known != shapes_.end()) return known->second;

    MeshDef mesh = gather(source, user);
    if (mesh.triangles.empty()) {
        file_.warn(user, "its mesh has no triangles, so nothing collides with it");
        return std::nullopt;
    }
    scene::transform(mesh, transform);
    drop_unused_vertices(mesh);
    if (convex) {
        // Blender's usual collider is a hull, even for a floor that is one flat rectangle.
        Result<Hull> hull = convex_hull(mesh.vertices);
        if (!hull && type == BodyType::dynamic) {
            if (Result<Hull> slab = convex_hull(thickened(mesh))) {
                file_.warn(user, "its hull is flat, so it is given some thickness");
                hull = std::move(slab);
            }
        }
        if (hull || type == BodyType::dynamic) {
            file_.import().hull_triangles += mesh.triangles.size();
            return shapes_[key] = built(hull, user);
        }
        file_.warn(user, "its mesh stands in for its hull (" + hull.error().cause + ')');
        return from_triangles(source, user, transform, false, type);
    }
    if (type == BodyType::dynamic) return shapes_[key] = split(mesh, user);
    Result<Mesh> made = Mesh::create(std::move(mesh));
    if (!made && made.error().field == "triangles") {
        file_.warn(user, "its mesh has no area, so nothing collides with it");
        return std::nullopt;
    }
    return shapes_[key] = built(std::move(made), user);
}

}  // namespace fulcrum::scene::gltf
