#include "room/navigation/geometry.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include <fulcrum/base/visit.hpp>
#include <fulcrum/scene/placing.hpp>
#include <fulcrum/wire/shapes.hpp>

namespace fulcrum::navigation {
namespace {

constexpr float boundless_half_width = 100;  ///< m
/// The least upward part of the normal of a plane that is ground and not a wall.
constexpr double least_floor_normal = 0.1;
constexpr double wall_half_height = 150;  ///< m, of what is meshed of a plane that is a wall
constexpr int round_sides = 12;

/// The points p with normal . p = distance.
struct WorldPlane {
    DVec3 normal;
    double distance = 0;

    WorldPlane(const Plane& plane, const Pose& pose)
        : normal(widen(rotate(pose.rotation, plane.normal))),
          distance(plane.distance + dot(normal, pose.position)) {}

    [[nodiscard]] DVec3 at(double x, double z) const {
        return {x, (distance - normal.x * x - normal.z * z) / normal.y, z};
    }
};

class Triangulator {
public:
    Triangulator(const Pose& pose, const Rectangle& area) : pose_(pose), area_(area) {}

    void operator()(const Sphere& sphere) { add_capsule(sphere.radius, 0); }
    void operator()(const Capsule& capsule) { add_capsule(capsule.radius, capsule.half_height); }
    void operator()(const Cylinder& c) {
        const float y = c.half_height;
        add_revolved({{0, -y}, {c.radius, -y}, {c.radius, y}, {0, y}});
    }

    void operator()(const Box& box) {
        for (int axis = 0; axis < 3; ++axis) {
            for (const float side : {-1.0f, 1.0f}) {
                const auto corner = [&](float u, float v) {
                    Vec3 point = box.half_extents;
                    point[axis] *= side;
                    point[(axis + 1) % 3] *= u;
                    point[(axis + 2) % 3] *= v;
                    return placed(point);
                };
                add_quad(corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1));
            }
        }
    }

    void operator()(const Plane& local) {
        const WorldPlane plane(local, pose_);
        const auto& [min_x, min_z, max_x, max_z] = area_;
        if (std::abs(plane.normal.y) >= least_floor_normal) {
            return add_quad(plane.at(min_x, min_z), plane.at(max_x, min_z), plane.at(max_x, max_z),
                            plane.at(min_x, max_z));
        }
        DVec3 middle{(min_x + max_x) / 2, pose_.position.y, (min_z + max_z) / 2};
        middle = middle - plane.normal * (dot(plane.normal, middle) - plane.distance);
        const DVec3 level{plane.normal.z, 0, -plane.normal.x};
        const DVec3 along = level * (max_x - min_x);
        const DVec3 up = cross(plane.normal, level) * wall_half_height;
        add_quad(middle - along - up, middle + along - up, middle + along + up,
                 middle - along + up);
    }

    void operator()(const Hull& hull) {
        const std::vector<Vec3>& points = hull.def().vertices;
        for (const std::vector<std::uint32_t>& face : hull.def().faces) {
            for (std::size_t i = 2; i < face.size(); ++i)
                add(placed(points[face[0]]), placed(points[face[i - 1]]), placed(points[face[i]]));
        }
    }

    void operator()(const Mesh& mesh) {
        const std::vector<Vec3>& points = mesh.def().vertices;
        for (const auto& [a, b, c] : mesh.def().triangles)
            add(placed(points[a]), placed(points[b]), placed(points[c]));
    }

    void operator()(const HeightField& field) {
        const HeightFieldDef& def = field.def();
        const auto sample = [&](std::uint32_t column, std::uint32_t row) {
            const auto centred = [](std::uint32_t index, std::uint32_t count) {
                return static_cast<float>(index) - static_cast<float>(count - 1) / 2;
            };
            return placed({centred(column, def.columns) * def.spacing_x,
                           def.heights[std::size_t{row} * def.columns + column],
                           centred(row, def.rows) * def.spacing_z});
        };
        for (std::uint32_t row = 0; row + 1 < def.rows; ++row) {
            for (std::uint32_t column = 0; column + 1 < def.columns; ++column) {
                add_quad(sample(column + 1, row), sample(column, row), sample(column, row + 1),
                         sample(column + 1, row + 1));
            }
        }
    }

    /// `obstacles_of` has taken these apart.
    void operator()(const Compound& /*compound*/) {}

    std::vector<Triangle> triangles;

private:
    struct Ring {
        float radius = 0, y = 0;
    };

    [[nodiscard]] DVec3 placed(Vec3 local) const {
        return pose_.position + widen(rotate(pose_.rotation, local));
    }

    void add(const DVec3& a, const DVec3& b, const DVec3& c) {
        const auto corner = [](const DVec3& exact) {
            const Vec3 point = narrow(exact);
            return std::array{point.x, point.y, point.z};
        };
        triangles.push_back({corner(a), corner(b), corner(c)});
    }

    void add_quad(const DVec3& a, const DVec3& b, const DVec3& c, const DVec3& d) {
        add(a, b, c);
        add(a, c, d);
    }

    /// The sides touch the true circle, so that a path keeps clear of all of it.
    void add_revolved(const std::vector<Ring>& rings) {
        constexpr float step = 2 * std::numbers::pi_v<float> / round_sides;
        const auto point = [&](const Ring& ring, int side) {
            const float angle = step * static_cast<float>(side % round_sides);
            const float reach = ring.radius / std::cos(step / 2);
            return placed({reach * std::cos(angle), ring.y, reach * std::sin(angle)});
        };
        for (std::size_t i = 1; i < rings.size(); ++i) {
            for (int side = 0; side < round_sides; ++side) {
                add_quad(point(rings[i - 1], side), point(rings[i - 1], side + 1),
                         point(rings[i], side + 1), point(rings[i], side));
            }
        }
    }

    void add_capsule(float radius, float half_height) {
        constexpr int bands = 4;  // From a pole to the equator.
        std::vector<Ring> rings;
        for (const float end : {-1.0f, 1.0f}) {
            for (int band = 0; band <= bands; ++band) {
                const float turns = static_cast<float>(end < 0 ? band - bands : band) / bands;
                const float latitude = turns * std::numbers::pi_v<float> / 2;
                rings.push_back(
                    {radius * std::cos(latitude), end * half_height + radius * std::sin(latitude)});
            }
        }
        add_revolved(rings);
    }

    Pose pose_;
    Rectangle area_;
};

}  // namespace

Walker walker_of(const Scene& scene) {
    Walker walker;
    if (scene.player) {
        const BodyDef& body = scene.player->body.def;
        const Aabb box = shape_bounds(body.shape, body.rotation);
        walker.radius = std::max(box.max.x - box.min.x, box.max.z - box.min.z) / 2;
        walker.height = box.max.y - box.min.y;
        walker.filter = body.filter;
        const ControllerDef base = base_of(scene.player->controller);
        if (const auto* character = std::get_if<CharacterDef>(&base)) {
            walker.step_height = character->step_height;
            walker.max_slope = character->max_slope;
        }
    }
    const NavigationDef own = scene.navigation.value_or(NavigationDef{});
    // With the number first, one that is not a number gives the lower end.
    const auto within = [](float value, float low, float high) {
        return value > low ? std::min(value, high) : low;
    };
    walker.radius = within(own.radius.value_or(walker.radius), 0.05f, 20);
    walker.height = within(own.height.value_or(walker.height), 0.1f, 50);
    walker.step_height = within(own.step_height.value_or(walker.step_height), 0, 10);
    walker.max_slope = within(own.max_slope.value_or(walker.max_slope), 0, 1.5f);
    return walker;
}

std::vector<Obstacle> obstacles_of(const BodyDef& body, const Walker& walker) {
    std::vector<Obstacle> obstacles;
    if (body.type != BodyType::static_ || body.sensor) return obstacles;
    const auto blocks = [&](Filter own) { return !walker.filter || can_meet(own, *walker.filter); };
    const Pose pose{body.position, body.rotation};
    if (const auto* compound = std::get_if<Compound>(&body.shape)) {
        for (const Collider& child : compound->children()) {
            if (!blocks(child.filter.value_or(body.filter))) continue;
            obstacles.push_back(
                {child.shape, scene::transformed(pose, {widen(child.position), child.rotation})});
        }
    } else if (blocks(body.filter)) {
        obstacles.push_back({body.shape, pose});
    }
    return obstacles;
}

Rectangle footprint_of(const Obstacle& obstacle) {
    if (std::holds_alternative<Plane>(obstacle.shape))
        return {-HUGE_VAL, -HUGE_VAL, HUGE_VAL, HUGE_VAL};
    const Aabb box = shape_bounds(obstacle.shape, obstacle.pose.rotation);
    const DVec3& origin = obstacle.pose.position;
    return {origin.x + box.min.x, origin.z + box.min.z, origin.x + box.max.x, origin.z + box.max.z};
}

bool is_boundless(const Obstacle& obstacle) {
    if (const auto* box = std::get_if<Box>(&obstacle.shape)) {
        const Quat& turn = obstacle.pose.rotation;
        return turn.x == 0 && turn.y == 0 && turn.z == 0 &&
               std::min(box->half_extents.x, box->half_extents.z) >= boundless_half_width;
    }
    return std::holds_alternative<Plane>(obstacle.shape);
}

std::optional<double> floor_height(const Obstacle& obstacle, const DVec3& point) {
    if (const auto* box = std::get_if<Box>(&obstacle.shape)) {
        if (!footprint_of(obstacle).holds(point)) return {};
        return obstacle.pose.position.y + box->half_extents.y;
    }
    const WorldPlane plane(std::get<Plane>(obstacle.shape), obstacle.pose);
    if (plane.normal.y < least_floor_normal) return {};
    return plane.at(point.x, point.z).y;
}

std::vector<Triangle> triangles_of(const Obstacle& obstacle, const Rectangle& area) {
    Triangulator triangulator(obstacle.pose, area);
    std::visit(triangulator, obstacle.shape);
    return std::move(triangulator.triangles);
}

std::uint64_t combined(std::uint64_t digest, std::uint64_t value) {
    // SplitMix64's finaliser, in which each bit of the input reaches each of the output.
    std::uint64_t bits = (digest + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9 ^ value;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

std::uint64_t digest_of(const Obstacle& obstacle) {
    std::uint64_t digest = obstacle.shape.index();
    const auto add_list = [&](const auto& list) {
        const std::string_view bytes(reinterpret_cast<const char*>(list.data()),
                                     list.size() * sizeof(list[0]));
        digest = combined(digest, std::hash<std::string_view>()(bytes));
    };
    // Encoding a large mesh would take far longer.
    if (const auto* mesh = std::get_if<Mesh>(&obstacle.shape)) {
        for (const Vec3& point : mesh->def().vertices)
            add_list(std::array{point.x, point.y, point.z});
        add_list(mesh->def().triangles);
    } else {
        digest = combined(digest, wire::encode_shape(obstacle.shape).hash);
    }
    const auto& [position, turn] = obstacle.pose;
    add_list(
        std::array<double, 7>{position.x, position.y, position.z, turn.x, turn.y, turn.z, turn.w});
    return digest;
}

}  // namespace fulcrum::navigation
