#include <array>
#include <bit>

#include <fulcrum/base/input_error.hpp>

#include "scene/format/format.hpp"

namespace fulcrum::scene {
namespace {

enum class ShapeType : std::uint8_t {
    sphere,
    box,
    capsule,
    cylinder,
    plane,
    hull,
    mesh,
    height_field,
    compound
};
constexpr std::array<std::string_view, 9> shape_types{
    "sphere", "box", "capsule", "cylinder", "plane", "hull", "mesh", "height_field", "compound"};

template <class Built>
Shape built(Value value, Result<Built> result) {
    if (!result) refuse_within(value, result.error());
    return std::move(result).value();
}

Plane read_plane(Fields& fields) {
    Plane plane;
    fields.read("distance", plane.distance, as_float);
    if (const std::optional<Value> normal = fields.find("normal")) {
        plane.normal = as_direction(*normal);
        plane.distance /= length(as_vector(*normal));
    }
    return plane;
}

/// The triangles of the file that a shape names, if it names one.
std::optional<MeshDef> read_mesh_file(Fields& fields, Context& context) {
    const std::optional<Value> file = fields.find("file");
    if (!file) return std::nullopt;
    Vec3 scale{1, 1, 1};
    fields.read("scale", scale, as_scale);
    fields.finish();
    const std::filesystem::path path = context.resolve(*file);
    try {
        return load_triangles(path, scale, context.import);
    } catch (const InputError& refusal) {
        file->refuse(refusal.error().message());
    }
}

Shape read_hull(Fields& fields, Context& context) {
    std::optional<MeshDef> mesh = read_mesh_file(fields, context);
    if (mesh) context.import.hull_triangles += mesh->triangles.size();
    const std::vector<Vec3> points =
        mesh ? std::move(mesh->vertices) : list_of(as_vector)(fields.require("points"));
    return built(fields.object(), convex_hull(points));
}

Shape read_mesh(Fields& fields, Context& context) {
    if (std::optional<MeshDef> mesh = read_mesh_file(fields, context)) {
        return built(fields.object(), Mesh::create(std::move(*mesh)));
    }
    const Value vertices = fields.require("vertices");
    MeshDef mesh{.vertices = list_of(as_vector)(vertices)};
    if (mesh.vertices.size() < 3) vertices.refuse("needs at least 3 vertices");
    const auto as_index = whole<std::uint32_t>(0, vertices.items().size() - 1);
    mesh.triangles = list_of([&](Value corners) {
        if (corners.items().size() != 3) corners.refuse("must be a list of 3 vertex numbers");
        std::array<std::uint32_t, 3> triangle{};
        std::size_t corner = 0;
        for (const Value index : corners.items()) triangle[corner++] = as_index(index);
        return triangle;
    })(fields.require("triangles"));
    return built(fields.object(), Mesh::create(std::move(mesh)));
}

Shape read_height_field(Fields& fields) {
    HeightFieldDef field;
    for (const Value row : fields.require("heights").items()) {
        if (field.rows++ == 0) field.columns = row.items().size();
        if (row.items().size() != field.columns) {
            row.refuse("has " + std::to_string(row.items().size()) +
                       " heights, but the first row has " + std::to_string(field.columns));
        }
        for (const Value height : row.items()) field.heights.push_back(as_float(height));
    }
    if (const std::optional<Value> spacing = fields.find("spacing")) {
        std::array<double, 2> steps{};
        if (spacing->is_number()) {
            steps.fill(as_float(*spacing));
        } else {
            read_numbers(*spacing, steps);
        }
        if (steps[0] <= 0 || steps[1] <= 0) spacing->refuse("must be positive");
        field.spacing_x = static_cast<float>(steps[0]);
        field.spacing_z = static_cast<float>(steps[1]);
    }
    return built(fields.object(), HeightField::create(std::move(field)));
}

Collider read_collider(Value value, const Surface& body, Context& context) {
    Fields fields(value);
    const Surface own = read_surface(fields, body);
    Collider collider{.shape = read_shape(fields.require("shape"), own, context)};
    fields.read("position", collider.position, as_vector);
    fields.read("rotation", collider.rotation, as_rotation);
    fields.finish();
    for (const Value member : value.members()) {
        const std::string_view key = member.key();
        if (key.starts_with("friction") || key.starts_with("restitution"))
            collider.material = own.material;
        if (key == "layers" || key == "mask") collider.filter = own.filter;
    }
    return collider;
}

Shape read_new_shape(ShapeType type, Fields& fields, const Surface& surface, Context& context) {
    const auto size = [&](std::string_view key) { return as_positive(fields.require(key)); };
    const auto as_collider = [&](Value child) { return read_collider(child, surface, context); };
    switch (type) {
        case ShapeType::sphere: return Sphere{size("radius")};
        case ShapeType::box: return Box{as_vector(fields.require("half_extents"))};
        case ShapeType::capsule:
            return Capsule{size("radius"), as_non_negative(fields.require("half_height"))};
        case ShapeType::cylinder: return Cylinder{size("radius"), size("half_height")};
        case ShapeType::plane: return read_plane(fields);
        case ShapeType::hull: return read_hull(fields, context);
        case ShapeType::mesh: return read_mesh(fields, context);
        case ShapeType::height_field: return read_height_field(fields);
        case ShapeType::compound: break;
    }
    return built(fields.object(),
                 Compound::create(list_of(as_collider)(fields.require("children"))));
}

/// A child that sets part of its surface takes the rest from the body, so two compounds are the
/// same only under the same surface.
void mix_in(std::array<std::uint64_t, 2>& digest, const Surface& surface) {
    const Material& material = surface.material;
    digest[0] ^= std::bit_cast<std::uint64_t>(std::array{material.friction, material.restitution});
    digest[1] ^= std::bit_cast<std::uint64_t>(surface.filter);
    const std::array rules{material.friction_combine, material.restitution_combine};
    digest[1] += digest[0] * std::bit_cast<std::uint16_t>(rules);
}

}  // namespace

Vec3 as_scale(Value value) {
    const Vec3 scale = value.is_number() ? Vec3{1, 1, 1} * as_float(value) : as_vector(value);
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) value.refuse("must not be zero");
    return scale;
}

Shape read_shape(Value value, const Surface& surface, Context& context) {
    Fields fields(value);
    const auto type = word_for<ShapeType>(shape_types)(fields.require("type"));
    const bool shared = type >= ShapeType::hull;
    std::array<std::uint64_t, 2> digest{};
    if (shared) {
        digest = value.digest();
        if (type == ShapeType::compound) mix_in(digest, surface);
        const auto known = context.shapes.find(digest);
        if (known != context.shapes.end()) return known->second;
    }
    Shape shape = read_new_shape(type, fields, surface, context);
    fields.finish();
    if (const Status valid = validate(shape); !valid) refuse_within(value, valid.error());
    if (shared) context.shapes.emplace(digest, shape);
    return shape;
}

}  // namespace fulcrum::scene
