// Runs a scene on the engine alone, which is all that WebAssembly has of the server.
#include <map>
#include <set>

#include <fulcrum/physics/world.hpp>

#include "runner.hpp"

namespace {

using namespace fulcrum;

Vec3 vec(const peer::V3& v) {
    return {v[0], v[1], v[2]};
}
Quat quat(const peer::Q4& q) {
    return {q[0], q[1], q[2], q[3]};
}
peer::V3 plain(Vec3 v) {
    return {v.x, v.y, v.z};
}

using Face = std::vector<std::uint32_t>;

/// The points in the plane through three of them, counter-clockwise, if none lies outside it.
Face face_through(std::span<const Vec3> points, Vec3 a, Vec3 b, Vec3 c) {
    constexpr float flat = 1e-5f;  // m
    const Vec3 area = cross(b - a, c - a);
    if (length(area) < flat * flat) return {};
    const Vec3 normal = normalize(area);
    Face face;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        const float height = dot(points[i] - a, normal);
        if (height > flat) return {};
        if (height > -flat) face.push_back(i);
    }
    const Vec3 middle = (a + b + c) / 3, across = cross(normal, a - middle);
    std::ranges::sort(face, {}, [&](std::uint32_t i) {
        return std::atan2(dot(points[i] - middle, across), dot(points[i] - middle, a - middle));
    });
    std::ranges::rotate(face, std::ranges::min_element(face));
    return face;
}

/// The server finds faces with Qhull, which is not built for WebAssembly. These clouds are small.
Hull hull_of(std::span<const Vec3> points) {
    std::set<Face> faces;
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (const Vec3 b : points.subspan(i + 1)) {
            for (const Vec3 c : points.subspan(i + 1)) {
                Face face = face_through(points, points[i], b, c);
                if (!face.empty()) faces.insert(std::move(face));
            }
        }
    }
    HullDef hull{.faces = {faces.begin(), faces.end()}};
    std::map<std::uint32_t, std::uint32_t> corners;
    for (Face& face : hull.faces) {
        for (std::uint32_t& index : face) {
            const auto [corner, is_new] = corners.try_emplace(index, corners.size());
            if (is_new) hull.vertices.push_back(points[index]);
            index = corner->second;
        }
    }
    return Hull::create(std::move(hull)).value();
}

JointKind kind_of(const peer::Joint& joint) {
    JointAxis axis;
    if (joint.limits) axis.limits = {(*joint.limits)[0], (*joint.limits)[1]};
    const float span = length(vec(joint.anchor_b) - vec(joint.anchor_a));
    switch (joint.type) {
        case peer::JointType::ball: return BallJoint{};
        case peer::JointType::hinge: return HingeJoint{axis};
        case peer::JointType::slider: return SliderJoint{axis};
        case peer::JointType::fixed: return FixedJoint{};
        case peer::JointType::distance: break;
    }
    return DistanceJoint{{.limits = {span, span}}};
}

class Runner {
public:
    Runner(const peer::Scene& scene, const peer::Options& /*options*/)
        : world_(
              World::create({.tick_rate = std::round(1 / scene.dt), .gravity = vec(scene.gravity)})
                  .value()) {
        for (const peer::Shape& shape : scene.shapes) shapes_.push_back(shape_of(shape));
        for (const peer::Body& body : scene.bodies) add_body(body);
        for (const peer::Joint& joint : scene.joints) add_joint(joint);
    }

    void step() { world_.step(); }

    [[nodiscard]] peer::State state(std::size_t i) const {
        const BodyState body = world_.state(bodies_[i]).value();
        const auto [x, y, z, w] = body.rotation;
        return {plain(narrow(body.position)),
                {x, y, z, w},
                plain(body.velocity),
                plain(body.angular_velocity),
                body.asleep};
    }

private:
    [[nodiscard]] Shape shape_of(const peer::Shape& s) const {
        std::vector<Vec3> points(s.points.size());
        std::ranges::transform(s.points, points.begin(), vec);
        switch (s.type) {
            case peer::ShapeType::sphere: return Sphere{s.radius};
            case peer::ShapeType::plane: return Plane{vec(s.normal), s.distance};
            case peer::ShapeType::box: return Box{vec(s.half_extents)};
            case peer::ShapeType::capsule: return Capsule{s.radius, s.half_height};
            case peer::ShapeType::hull: return hull_of(points);
            case peer::ShapeType::mesh: {
                MeshDef mesh{.vertices = std::move(points)};
                for (const auto& corners : s.triangles) {
                    std::ranges::copy(corners, mesh.triangles.emplace_back().begin());
                }
                return Mesh::create(std::move(mesh)).value();
            }
            case peer::ShapeType::compound: break;
        }
        std::vector<Collider> children(s.children.size());
        std::ranges::transform(s.children, children.begin(), [&](const peer::Child& child) {
            return Collider{shapes_[child.shape], vec(child.position), quat(child.rotation)};
        });
        return Compound::create(std::move(children)).value();
    }

    void add_body(const peer::Body& b) {
        BodyDef def{.type = static_cast<BodyType>(b.type),
                    .shape = shapes_[b.shape],
                    .position = widen(vec(b.position)),
                    .rotation = quat(b.rotation),
                    .velocity = vec(b.velocity),
                    .angular_velocity = vec(b.angular_velocity),
                    .mass = b.mass,
                    .friction = b.friction,
                    .restitution = b.restitution,
                    .linear_damping = b.linear_damping,
                    .angular_damping = b.angular_damping,
                    .max_angular_speed = b.max_angular_speed,
                    .force = vec(b.force),
                    .torque = vec(b.torque),
                    .can_sleep = b.can_sleep,
                    .ccd = b.ccd};
        if (b.inertia || b.combine != peer::Combine::max) {
            throw std::runtime_error("inertias and combine rules are not supported");
        }
        bodies_.push_back(world_.create_body(def).value());
    }

    void add_joint(const peer::Joint& j) {
        JointDef def{
            .kind = kind_of(j), .a = bodies_[j.a], .b = bodies_[j.b], .collide = j.collide};
        const auto frame = [&](const peer::V3& at) {
            return joint_frame(widen(vec(at)), vec(j.axis));
        };
        if (!world_.place_joint(def, frame(j.anchor_a), frame(j.anchor_b)) ||
            !world_.create_joint(def)) {
            throw std::runtime_error("a joint was refused");
        }
    }

    World world_;
    std::vector<Shape> shapes_;
    std::vector<BodyId> bodies_;
};

}  // namespace

int main(int argc, char** argv) {
    return peer::run<Runner>(argc, argv);
}
