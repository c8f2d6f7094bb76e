#include "client-sample/sdk/c/boundary.hpp"

namespace fulcrum::c {
namespace {

/// Describes one shape in `out`, with its triangles, if it has any, kept in the handle.
struct ShapeWriter {
    FulcrumShape& out;
    std::vector<FulcrumVec3>& vertices;
    std::vector<std::uint32_t>& indices;

    void operator()(const Sphere& sphere) const {
        out.type = FULCRUM_SHAPE_SPHERE;
        out.radius = sphere.radius;
    }

    void operator()(const Box& box) const {
        out.type = FULCRUM_SHAPE_BOX;
        out.half_extents = to_c(box.half_extents);
    }

    void operator()(const Capsule& capsule) const {
        out.type = FULCRUM_SHAPE_CAPSULE;
        out.radius = capsule.radius;
        out.half_height = capsule.half_height;
    }

    void operator()(const Cylinder& cylinder) const {
        out.type = FULCRUM_SHAPE_CYLINDER;
        out.radius = cylinder.radius;
        out.half_height = cylinder.half_height;
    }

    void operator()(const Plane& plane) const {
        out.type = FULCRUM_SHAPE_PLANE;
        out.normal = to_c(plane.normal);
        out.distance = plane.distance;
    }

    void operator()(const Hull& hull) const {
        out.type = FULCRUM_SHAPE_HULL;
        for (const Vec3& vertex : hull.def().vertices) vertices.push_back(to_c(vertex));
        for (const auto& face : hull.def().faces) {
            for (std::size_t i = 2; i < face.size(); ++i) add(face[0], face[i - 1], face[i]);
        }
    }

    void operator()(const Mesh& mesh) const {
        out.type = FULCRUM_SHAPE_MESH;
        for (const Vec3& vertex : mesh.def().vertices) vertices.push_back(to_c(vertex));
        for (const auto& [a, b, c] : mesh.def().triangles) add(a, b, c);
    }

    void operator()(const HeightField& field) const {
        out.type = FULCRUM_SHAPE_HEIGHT_FIELD;
        const HeightFieldDef& grid = field.def();
        const auto centred = [](std::uint32_t i, std::uint32_t count) {
            return static_cast<float>(i) - 0.5f * static_cast<float>(count - 1);
        };
        for (std::uint32_t row = 0, here = 0; row < grid.rows; ++row) {
            for (std::uint32_t column = 0; column < grid.columns; ++column, ++here) {
                vertices.push_back({centred(column, grid.columns) * grid.spacing_x,
                                    grid.heights[here], centred(row, grid.rows) * grid.spacing_z});
                if (row + 1 == grid.rows || column + 1 == grid.columns) continue;
                const std::uint32_t next_row = here + grid.columns;
                add(here, next_row, here + 1);
                add(here + 1, next_row, next_row + 1);
            }
        }
    }

    /// A compound's children are never compounds.
    void operator()(const Compound& /*compound*/) const {}

    void add(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        indices.insert(indices.end(), {a, b, c});
    }
};

}  // namespace

extern "C" FULCRUM_API FulcrumResult fulcrum_get_shape(FulcrumClient* client, FulcrumBodyId id,
                                                       uint32_t part, FulcrumShape* shape,
                                                       size_t size) {
    return guarded(client, [&](const Client& self) {
        require_struct(shape, size, "shape");
        const ClientBody* body = self.body(from_c(id));
        if (!body || !body->shape) return FULCRUM_NONE;
        const Collider whole{*body->shape};
        const auto* compound = std::get_if<Compound>(&whole.shape);
        const std::span parts = compound ? compound->children() : std::span(&whole, 1);
        if (part >= parts.size()) return FULCRUM_NONE;

        FulcrumShape out{.position = to_c(parts[part].position),
                         .rotation = to_c(parts[part].rotation),
                         .part_count = static_cast<uint32_t>(parts.size())};
        client->vertices.clear();
        client->indices.clear();
        std::visit(ShapeWriter{out, client->vertices, client->indices}, parts[part].shape);
        out.vertices = client->vertices.data();
        out.vertex_count = static_cast<uint32_t>(client->vertices.size());
        out.indices = client->indices.data();
        out.index_count = static_cast<uint32_t>(client->indices.size());
        copy_out(out, shape, size);
        return FULCRUM_OK;
    });
}

}  // namespace fulcrum::c
