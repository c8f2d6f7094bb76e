#include <array>
#include <bit>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/json/tables.hpp>
#include <fulcrum/physics/shape_traits.hpp>

#include "scene/format/format.hpp"

namespace fulcrum::scene {
namespace {

/// What a shape is read from.
struct Source {
    Fields& fields;
    const Surface& surface;
    Context& context;
};

template <class Built>
Shape built(Value value, Result<Built> result) {
    if (!result) refuse_within(value, result.error());
    return std::move(result).value();
}

/// A shape that is just its table.
template <class Plain>
Shape read_kind(std::type_identity<Plain> /*type*/, const Source& source) {
    static_assert(std::is_aggregate_v<Plain>, "a shape that must be built needs its own reader");
    Plain shape;
    json::read_fields(source.fields, shape);
    return shape;
}

Shape read_kind(std::type_identity<Plane> /*type*/, const Source& source) {
    Fields& fields = source.fields;
    Plane plane;
    json::read_fields(fields, plane);
    if (const std::optional<Value> normal = fields.find("normal")) {
        plane.normal = as_direction(*normal);
        plane.distance /= length(as_vector(*normal));
    }
    return plane;
}

/// The triangles of the file that a shape names, if it names one.
std::optional<MeshDef> read_mesh_file(const Source& source, bool takes_materials) {
    Fields& fields = source.fields;
    Context& context = source.context;
    const std::optional<Value> file = fields.find("file");
    if (!file) return std::nullopt;
    Vec3 scale{1, 1, 1};
    fields.read("scale", scale, as_scale);
    const std::optional<Value> materials =
        takes_materials ? fields.find("materials") : std::nullopt;
    fields.finish();
    const std::filesystem::path path = context.resolve(*file);
    MeshDef mesh;
    with_materials(materials, source.surface.material, context.import, [&] {
        try {
            mesh = load_triangles(path, scale, context.import);
        } catch (const InputError& refusal) {
            file->refuse(refusal.error().message());
        }
    });
    return mesh;
}

Shape read_kind(std::type_identity<Hull> /*type*/, const Source& source) {
    const auto& [fields, surface, context] = source;
    std::optional<MeshDef> mesh = read_mesh_file(source, false);
    if (mesh) context.import.hull_triangles += mesh->triangles.size();
    const std::vector<Vec3> points =
        mesh ? std::move(mesh->vertices) : list_of(as_vector)(fields.require("points"));
    return built(fields.object(), convex_hull(points));
}

/// Fills `materials`, and gives the key that says where each is used. They come together or not at
/// all.
std::optional<Value> read_material_uses(const Source& source, const char* key,
                                        std::vector<SurfaceMaterial>& materials) {
    Fields& fields = source.fields;
    const std::optional<Value> list = fields.find("materials"), uses = fields.find(key);
    if (!list && !uses) return std::nullopt;
    materials = read_materials(list ? *list : fields.require("materials"), source.surface.material);
    return uses ? *uses : fields.require(key);
}

MeshDef read_triangles(const Source& source) {
    Fields& fields = source.fields;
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
    if (const auto uses = read_material_uses(source, "triangle_materials", mesh.materials)) {
        for (const Value use : uses->items())
            mesh.triangle_materials.push_back(as_material_index(use, mesh.materials));
    }
    return mesh;
}

Shape read_kind(std::type_identity<Mesh> /*type*/, const Source& source) {
    Fields& fields = source.fields;
    std::uint32_t max_hulls = default_max_hulls;
    fields.read("max_hulls", max_hulls, whole<std::uint32_t>(1, 256));
    std::optional<MeshDef> from_file = read_mesh_file(source, true);
    Shape mesh = built(fields.object(),
                       Mesh::create(from_file ? std::move(*from_file) : read_triangles(source)));
    const bool is_split = source.surface.dynamic || fields.object().find("max_hulls");
    return is_split ? with_hulls(mesh, fields.object(), source.context, max_hulls) : mesh;
}

Shape read_kind(std::type_identity<HeightField> /*type*/, const Source& source) {
    Fields& fields = source.fields;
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
    if (const auto uses = read_material_uses(source, "cell_materials", field.materials)) {
        for (const Value row : uses->items()) {
            if (row.items().size() + 1 != field.columns || uses->items().size() + 1 != field.rows)
                row.refuse("there must be one row and one column fewer than in `heights`");
            for (const Value use : row.items())
                field.cell_materials.push_back(as_material_index(use, field.materials));
        }
    }
    return built(fields.object(), HeightField::create(std::move(field)));
}

Collider read_collider(Value value, const Surface& body, Context& context) {
    Fields fields(value);
    Surface own = body;
    json::read_fields(fields, own.material);
    json::read_fields(fields, own.filter);
    Collider collider{.shape = read_shape(fields.require("shape"), own, context)};
    fields.read("position", collider.position, as_vector);
    fields.read("rotation", collider.rotation, as_rotation);
    fields.read("name", collider.name, as_surface_name);
    fields.read("material", collider.material_name, as_surface_name);
    fields.finish();
    if (has_a_key_of<Material>(value)) collider.material = own.material;
    if (has_a_key_of<Filter>(value)) collider.filter = own.filter;
    return collider;
}

Shape read_kind(std::type_identity<Compound> /*type*/, const Source& source) {
    const auto as_collider = [&](Value child) {
        return read_collider(child, source.surface, source.context);
    };
    return built(source.fields.object(),
                 Compound::create(list_of(as_collider)(source.fields.require("children"))));
}

/// A child that sets part of its surface takes the rest from the body, as does a material, so two
/// such shapes are the same only under the same surface.
void mix_in(std::array<std::uint64_t, 2>& digest, const Surface& surface) {
    const Material& material = surface.material;
    digest[0] ^= std::bit_cast<std::uint64_t>(std::array{material.friction, material.restitution});
    digest[1] ^= std::bit_cast<std::uint64_t>(surface.filter);
    const std::array rules{material.friction_combine, material.restitution_combine};
    digest[1] += digest[0] * std::bit_cast<std::uint16_t>(rules);
}

}  // namespace

Shape with_hulls(const Shape& shape, Value value, Context& context, std::uint32_t max_hulls) {
    if (const auto* compound = std::get_if<Compound>(&shape);
        compound && physics::has_triangles(shape)) {
        std::vector<Collider> children(compound->children().begin(), compound->children().end());
        for (Collider& child : children)
            child.shape = with_hulls(child.shape, value, context, max_hulls);
        return built(value, Compound::create(std::move(children)));
    }
    const auto* mesh = std::get_if<Mesh>(&shape);
    if (mesh == nullptr) return shape;
    const Result<SplitMesh> split = split_into_hulls(mesh->def(), max_hulls);
    if (!split) value.refuse(split.error().cause);
    if (!split->warning.empty()) {
        context.import.warnings.push_back(context.origin + ':' + std::to_string(value.line()) +
                                          ": " + split->warning + "; `max_hulls` allows more");
    }
    context.import.hull_triangles += mesh->def().triangles.size();
    return split->shape;
}

Vec3 as_scale(Value value) {
    const Vec3 scale = value.is_number() ? Vec3{1, 1, 1} * as_float(value) : as_vector(value);
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) value.refuse("must not be zero");
    return scale;
}

Shape read_shape(Value value, const Surface& surface, Context& context) {
    Fields fields(value);
    const auto read = [&]<class Type>(std::type_identity<Type> type) -> Shape {
        constexpr bool shared = !std::is_aggregate_v<Type>;
        std::array<std::uint64_t, 2> digest{};
        if constexpr (shared) {
            digest = value.digest();
            if (std::is_same_v<Type, Compound> || value.find("materials")) mix_in(digest, surface);
            if (surface.dynamic && !std::is_same_v<Type, Hull>) digest[0] = ~digest[0];
            const auto known = context.shapes.find(digest);
            if (known != context.shapes.end()) return known->second;
        }
        Shape shape = read_kind(type, {fields, surface, context});
        fields.finish();
        if (const Status valid = validate(shape); !valid) refuse_within(value, valid.error());
        if constexpr (shared) context.shapes.emplace(digest, shape);
        return shape;
    };
    return json::make_type<Shape>(json::read_type<Shape>(fields), read);
}

}  // namespace fulcrum::scene
