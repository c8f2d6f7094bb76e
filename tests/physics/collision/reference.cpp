#include "reference.hpp"

#include <algorithm>
#include <random>

namespace fulcrum::test {

namespace {

Piece polyhedron(const HullDef& def) {
    Piece piece;
    for (const Vec3 vertex : def.vertices) piece.vertices.push_back(widen(vertex));
    for (const auto& face : def.faces) {
        const auto corner = [&](std::size_t i) { return piece.vertices[face[i % face.size()]]; };
        piece.normals.push_back(cross(corner(1) - corner(0), corner(2) - corner(0)));
        for (std::size_t i = 0; i < face.size(); ++i) {
            if (def.faces.size() > 1 && face[i] > face[(i + 1) % face.size()]) continue;
            piece.edges.push_back({corner(i), corner(i + 1)});
        }
    }
    return piece;
}

Piece triangle(Vec3 a, Vec3 b, Vec3 c) {
    return polyhedron({{a, b, c}, {{0, 1, 2}}});
}

Piece rod(double half_height) {
    const DVec3 end{0, half_height, 0};
    return {.vertices = {-end, end}, .edges = {{-end, end}}};
}

Pieces field_pieces(const HeightFieldDef& def) {
    const auto at = [&](std::uint32_t column, std::uint32_t row) {
        return Vec3{static_cast<float>((column - (def.columns - 1) / 2.0) * def.spacing_x),
                    def.heights[row * def.columns + column],
                    static_cast<float>((row - (def.rows - 1) / 2.0) * def.spacing_z)};
    };
    Pieces pieces;
    for (std::uint32_t r = 0; r + 1 < def.rows; ++r) {
        for (std::uint32_t c = 0; c + 1 < def.columns; ++c) {
            pieces.push_back(triangle(at(c, r), at(c + 1, r), at(c, r + 1)));
            pieces.push_back(triangle(at(c + 1, r + 1), at(c + 1, r), at(c, r + 1)));
        }
    }
    return pieces;
}

// NOLINTNEXTLINE(misc-no-recursion)
Pieces local_pieces(const Shape& shape) {
    Pieces pieces;
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        pieces.push_back({.vertices = {{}}, .radius = sphere->radius});
    } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        pieces.push_back(rod(capsule->half_height));
        pieces[0].radius = capsule->radius;
    } else if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
        pieces.push_back(rod(cylinder->half_height));
        pieces[0].disc_radius = cylinder->radius;
        pieces[0].disc_axis = {0, 1, 0};
        pieces[0].normals = {{0, 1, 0}};
    } else if (const auto* box = std::get_if<Box>(&shape)) {
        const auto [x, y, z] = box->half_extents;
        HullDef def{
            {},
            {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}}};
        for (int i = 0; i < 8; ++i) {
            def.vertices.push_back({i < 4 ? -x : x, i % 4 < 2 ? -y : y, i % 2 == 0 ? -z : z});
        }
        pieces.push_back(polyhedron(def));
    } else if (const auto* hull = std::get_if<Hull>(&shape)) {
        pieces.push_back(polyhedron(hull->def()));
    } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
        const auto& v = mesh->def().vertices;
        for (const auto& [a, b, c] : mesh->def().triangles) {
            pieces.push_back(triangle(v[a], v[b], v[c]));
        }
    } else if (const auto* field = std::get_if<HeightField>(&shape)) {
        pieces = field_pieces(field->def());
    } else {
        for (const Collider& child : std::get<Compound>(shape).children()) {
            const Pieces more = pieces_of(child.shape, child.position, child.rotation);
            pieces.insert(pieces.end(), more.begin(), more.end());
        }
    }
    return pieces;
}

double extent(const Piece& piece, const DVec3& direction) {
    double most = -1e300;
    for (const DVec3& vertex : piece.vertices) most = std::max(most, dot(vertex, direction));
    if (piece.disc_radius > 0)
        most += piece.disc_radius * length(cross(piece.disc_axis, direction));
    return most + piece.radius;
}

/// The signed distance is the greatest separation along any axis.
class AxisSearch {
public:
    AxisSearch(const Piece& a, const Piece& b) : a_(a), b_(b) {}

    [[nodiscard]] double best() const { return best_; }

    void try_axis(const DVec3& axis) {
        if (length_squared(axis) < 1e-40) return;
        for (const DVec3& normal : {normalize(axis), normalize(-axis)}) {
            const double separation = -extent(a_, normal) - extent(b_, -normal);
            if (separation <= best_) continue;
            best_ = separation;
            normal_ = normal;
        }
    }

    /// Every axis that a pair of nearest features of two polyhedra could have.
    void try_features(const Piece& p, const Piece& q) {
        for (const DVec3& normal : p.normals) try_axis(normal);
        for (const DVec3& vertex : q.vertices) {
            for (const DVec3& other : p.vertices) try_axis(vertex - other);
        }
        for (const auto& [from, to] : p.edges) {
            const DVec3 edge = to - from;
            try_axis(cross(edge, {1, 2, 3}));
            for (const DVec3& vertex : q.vertices)
                try_axis(cross(cross(edge, vertex - from), edge));
            for (const auto& other : q.edges) try_axis(cross(edge, other[1] - other[0]));
        }
    }

    /// For curves. The best axis is often square to an edge, so those are tried as well.
    void try_nearby() {
        std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): it must repeat.
        const auto jitter = [&] { return static_cast<double>(random()) / 2147483648.0 - 1; };
        double step = 2;
        for (int round = 0; round < 300; ++round, step *= 0.96) {
            const DVec3 axis = normal_ + DVec3{jitter(), jitter(), jitter()} * step;
            try_axis(axis);
            for (const Piece* piece : {&a_, &b_}) {
                for (const auto& [from, to] : piece->edges) {
                    try_axis(cross(cross(to - from, axis), to - from));
                }
            }
        }
    }

private:
    const Piece& a_;
    const Piece& b_;
    double best_ = -1e300;
    DVec3 normal_{0, 1, 0};
};

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion)
Pieces pieces_of(const Shape& shape, Vec3 position, Quat rotation) {
    const auto q = normalize(Quaternion<double>{rotation.x, rotation.y, rotation.z, rotation.w});
    const auto place = [&](DVec3& point) { point = widen(position) + rotate(q, point); };
    Pieces pieces = local_pieces(shape);
    for (Piece& piece : pieces) {
        for (DVec3& vertex : piece.vertices) place(vertex);
        for (auto& edge : piece.edges) std::for_each(edge.begin(), edge.end(), place);
        for (DVec3& normal : piece.normals) normal = rotate(q, normal);
        piece.disc_axis = rotate(q, piece.disc_axis);
    }
    return pieces;
}

Pieces point_at(Vec3 position) {
    return {Piece{.vertices = {widen(position)}}};
}

double extent(const Pieces& pieces, Vec3 direction) {
    double most = -1e300;
    for (const Piece& piece : pieces) most = std::max(most, extent(piece, widen(direction)));
    return most;
}

double distance(const Pieces& a, const Pieces& b) {
    struct Pair {
        double at_least;
        const Piece *a, *b;
    };
    std::vector<Pair> pairs;
    for (const Piece& p : a) {
        for (const Piece& q : b) {
            AxisSearch search(p, q);
            search.try_axis(q.vertices[0] - p.vertices[0]);
            search.try_axis({0, 1, 0});
            pairs.push_back({search.best(), &p, &q});
        }
    }
    std::sort(pairs.begin(), pairs.end(), [](Pair x, Pair y) { return x.at_least < y.at_least; });
    double least = 1e300;
    for (const Pair& pair : pairs) {
        if (pair.at_least >= least) break;
        AxisSearch search(*pair.a, *pair.b);
        for (const DVec3& axis : {DVec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) search.try_axis(axis);
        search.try_features(*pair.a, *pair.b);
        search.try_features(*pair.b, *pair.a);
        if (pair.a->disc_radius + pair.b->disc_radius > 0) search.try_nearby();
        least = std::min(least, search.best());
    }
    return least;
}

}  // namespace fulcrum::test
