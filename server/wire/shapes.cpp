#include <fulcrum/wire/shapes.hpp>

#include <fulcrum/protocol/crypto/primitives.hpp>
#include <fulcrum/wire/limits.hpp>
#include <fulcrum/wire/tables.hpp>

namespace fulcrum::wire {
namespace {

using Points = flatbuffers::Vector<const fb::Vec3*>;

Offset<fb::Shape> write_shape(Builder& out, const Shape& shape);

Offset<Points> write_points(Builder& out, const std::vector<Vec3>& points) {
    std::vector<fb::Vec3> structs;
    structs.reserve(points.size());
    for (const Vec3 point : points) structs.push_back(write(point));
    return out.CreateVectorOfStructs(structs);
}

Field<fb::Material> material_field(const std::optional<Material>& material) {
    const Material m = material.value_or(Material{});
    return {{m.friction, m.restitution, static_cast<fb::Combine>(m.restitution_combine)},
            material.has_value()};
}

fb::Combine friction_rule(const std::optional<Material>& material) {
    return static_cast<fb::Combine>(material.value_or(Material{}).friction_combine);
}

// Lists are written one statement at a time: the order in which arguments are evaluated differs
// between compilers, and the hash must not.

auto write_materials(Builder& out, const std::vector<SurfaceMaterial>& materials,
                     const std::vector<std::uint8_t>& uses) {
    std::vector<Offset<fb::SurfaceMaterial>> tables;
    tables.reserve(materials.size());
    for (const auto& [name, material] : materials) {
        tables.push_back(fb::CreateSurfaceMaterial(
            out, optional_text(out, name), material_field(material), friction_rule(material)));
    }
    const auto list = optional_list(out, tables);
    return std::pair(list, uses.empty() ? 0 : out.CreateVector(uses));
}

auto write_geometry(Builder& out, const Hull& hull) {
    std::vector<std::uint32_t> sizes, corners;
    for (const auto& face : hull.def().faces) {
        sizes.push_back(static_cast<std::uint32_t>(face.size()));
        corners.insert(corners.end(), face.begin(), face.end());
    }
    const auto vertices = write_points(out, hull.def().vertices);
    const auto face_sizes = out.CreateVector(sizes);
    return fb::CreateHull(out, vertices, face_sizes, out.CreateVector(corners));
}

auto write_geometry(Builder& out, const Mesh& mesh) {
    std::vector<std::uint32_t> corners;
    corners.reserve(mesh.def().triangles.size() * 3);
    for (const auto& triangle : mesh.def().triangles) {
        corners.insert(corners.end(), triangle.begin(), triangle.end());
    }
    const auto vertices = write_points(out, mesh.def().vertices);
    const auto [materials, uses] =
        write_materials(out, mesh.def().materials, mesh.def().triangle_materials);
    return fb::CreateMesh(out, vertices, out.CreateVector(corners), materials, uses);
}

auto write_geometry(Builder& out, const HeightField& terrain) {
    const HeightFieldDef& def = terrain.def();
    const auto [materials, uses] = write_materials(out, def.materials, def.cell_materials);
    return fb::CreateHeightField(out, def.columns, def.rows, def.spacing_x, def.spacing_z,
                                 out.CreateVector(def.heights), materials, uses);
}

auto write_geometry(Builder& out, const Compound& compound) {
    std::vector<Offset<fb::Collider>> children;
    for (const Collider& child : compound.children()) {
        const auto material_name = optional_text(out, child.material_name);
        const auto name = optional_text(out, child.name);
        const Filter filter = child.filter.value_or(Filter{});
        children.push_back(fb::CreateCollider(
            out, write_shape(out, child.shape), field(child.position), field(child.rotation),
            material_field(child.material),
            Field(fb::Filter(filter.layers, filter.mask), child.filter.has_value()),
            friction_rule(child.material), material_name, name));
    }
    return fb::CreateCompound(out, out.CreateVector(children));
}

struct ShapeWriter : Writer {
    template <class Large>
    auto write(const Large& shape) const -> decltype(write_geometry(out, shape)) {
        return write_geometry(out, shape);
    }

    /// With 0 for -0, so that both have one hash.
    Offset<fb::Plane> write(const Plane& plane) {
        return write_table<fb::Plane>(*this, Plane{plane.normal, plane.distance + 0.0f});
    }
};

Offset<fb::Shape> write_shape(Builder& out, const Shape& shape) {
    ShapeWriter writer{{out}};
    const auto [type, geometry] = write_union<fb::Geometry>(writer, shape);
    return fb::CreateShape(out, type, geometry);
}

Combine known_rule(fb::Combine rule) {
    return static_cast<Combine>(std::min(rule, fb::Combine::Unspecified));
}

/// Of a collider, or of some triangles.
std::optional<Material> material_in(const auto& table) {
    const fb::Material* m = table.material();
    if (!m) return std::nullopt;
    return Material{m->friction(), m->restitution(), known_rule(m->restitution_combine()),
                    known_rule(table.friction_combine())};
}

/// Children may share one large table, so what a buffer unpacks to is counted against its size.
class ShapeReader {
public:
    explicit ShapeReader(std::size_t size) : bytes_left_(size) {}

    Result<Shape> shape(const fb::Shape& in) {
        Result<Shape> found = Error{"shape", "is of an unknown type"};
        model::for_each_type<Shape>([&]<class Kind>(std::type_identity<Kind>) {
            const auto* table = in.geometry_as<TableFor<fb::Geometry, Kind>>();
            if (!table) return;
            if constexpr (std::is_aggregate_v<Kind>) {
                found = checked(read_table<Kind>(*table).value());
            } else {
                found = build(*table);
            }
        });
        return found;
    }

private:
    static Result<Shape> checked(const Shape& shape) {
        if (const Status status = validate(shape); !status) return status.error();
        return shape;
    }

    template <class Kind>
    static Result<Shape> made(const Result<Kind>& kind) {
        if (!kind) return kind.error();
        return Shape(kind.value());
    }

    static std::vector<Vec3> points(const Points* in) {
        std::vector<Vec3> out;
        out.reserve(in->size());
        for_each(in, [&](const fb::Vec3& point) { out.push_back(read(&point)); });
        return out;
    }

    /// Takes `words` of four bytes from what is left.
    bool spend(std::size_t words) {
        if (words > bytes_left_ / 4) return false;
        bytes_left_ -= words * 4;
        return true;
    }

    static Error too_large() { return {"shape", "unpacks to more than its own size"}; }

    /// One that is too long stays so, for the shape to refuse.
    static std::string name(const flatbuffers::String* in) {
        return in ? std::string(in->string_view().substr(0, max_surface_name + 1)) : std::string();
    }

    /// False if they are more than is left.
    bool read_materials(const flatbuffers::Vector<Offset<fb::SurfaceMaterial>>* in,
                        const flatbuffers::Vector<std::uint8_t>* uses_in,
                        std::vector<SurfaceMaterial>& materials, std::vector<std::uint8_t>& uses) {
        if (!spend((in ? in->size() : 0) + (uses_in ? uses_in->size() / 4 : 0))) return false;
        for_each(in, [&](const fb::SurfaceMaterial& each) {
            if (materials.size() <= max_materials)
                materials.push_back({name(each.name()), material_in(each)});
        });
        if (uses_in) uses.assign(uses_in->begin(), uses_in->end());
        return true;
    }

    Result<Shape> build(const fb::Hull& in) {
        const auto& corners = *in.corners();
        if (!spend(std::size_t{3} * in.vertices()->size() + in.face_sizes()->size() +
                   corners.size())) {
            return too_large();
        }
        HullDef def{.vertices = points(in.vertices())};
        flatbuffers::uoffset_t next = 0;
        for (const std::uint32_t size : *in.face_sizes()) {
            if (size > corners.size() - next) return Error{"corners", "are too few for the faces"};
            auto& face = def.faces.emplace_back(size);
            for (std::uint32_t& corner : face) corner = corners[next++];
        }
        return made(Hull::create(std::move(def)));
    }

    Result<Shape> build(const fb::Mesh& in) {
        const auto& corners = *in.corners();
        if (!spend(std::size_t{3} * in.vertices()->size() + corners.size())) return too_large();
        if (corners.size() % 3 != 0) return Error{"corners", "must come in threes"};
        MeshDef def{.vertices = points(in.vertices())};
        def.triangles.reserve(corners.size() / 3);
        for (flatbuffers::uoffset_t i = 0; i < corners.size(); i += 3) {
            def.triangles.push_back({corners[i], corners[i + 1], corners[i + 2]});
        }
        if (!read_materials(in.materials(), in.triangle_materials(), def.materials,
                            def.triangle_materials))
            return too_large();
        return made(Mesh::create(std::move(def)));
    }

    Result<Shape> build(const fb::HeightField& in) {
        if (!spend(in.heights()->size())) return too_large();
        HeightFieldDef def{in.columns(), in.rows(), in.spacing_x(), in.spacing_z()};
        def.heights.assign(in.heights()->begin(), in.heights()->end());
        if (!read_materials(in.materials(), in.cell_materials(), def.materials, def.cell_materials))
            return too_large();
        return made(HeightField::create(std::move(def)));
    }

    Result<Shape> build(const fb::Compound& in) {
        std::vector<Collider> children;
        for (const fb::Collider* child : *in.children()) {
            if (child->shape()->geometry_as_Compound()) return Error{"children", "must not nest"};
            Result<Shape> part = shape(*child->shape());
            if (!part) return part;
            Collider collider{part.value(), read(child->position()), read(child->rotation())};
            collider.material = material_in(*child);
            collider.material_name = name(child->material_name());
            collider.name = name(child->name());
            if (const fb::Filter* f = child->filter()) collider.filter = {f->layers(), f->mask()};
            children.push_back(std::move(collider));
        }
        return made(Compound::create(std::move(children)));
    }

    std::size_t bytes_left_;
};

}  // namespace

const void* address_of(const Shape& shape) {
    return std::visit(
        [](const auto& kind) -> const void* {
            if constexpr (requires { kind.data(); }) return &kind.data();
            return nullptr;
        },
        shape);
}

EncodedShape encode_shape(const Shape& shape) {
    Builder out(128);
    out.Finish(write_shape(out, shape));
    const ByteView bytes(out.GetBufferPointer(), out.GetSize());
    return {.hash = protocol::content_hash(bytes), .bytes = {bytes.begin(), bytes.end()}};
}

Result<Shape> decode_shape(ByteView bytes) {
    if (bytes.size() > max_shape_size) return Error{"shape", "is too large"};
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    if (!verifier.VerifyBuffer<fb::Shape>(nullptr)) return Error{"shape", "is malformed"};
    return ShapeReader(bytes.size()).shape(*flatbuffers::GetRoot<fb::Shape>(bytes.data()));
}

}  // namespace fulcrum::wire
