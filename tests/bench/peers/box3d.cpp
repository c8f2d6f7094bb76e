// Runs a Fulcrum scene on Box3D with its default settings and four substeps.
// Gyroscopic torque and continuous collision against static shapes are always on in Box3D.
#include <box3d/box3d.h>

#include "runner.hpp"

namespace {

constexpr int substeps = 4;
constexpr float plane_half_width = 500, plane_half_depth = 10;

b3Vec3 vec(const peer::V3& v) {
    return {v[0], v[1], v[2]};
}
b3Quat quat(const peer::Q4& q) {
    return {{q[0], q[1], q[2]}, q[3]};
}
peer::V3 plain(b3Vec3 v) {
    return {v.x, v.y, v.z};
}

class World {
public:
    World(const peer::Scene& scene, const peer::Options& options) : scene_(scene) {
        b3WorldDef def = b3DefaultWorldDef();
        def.gravity = vec(scene.gravity);
        def.workerCount = options.threads;
        def.enableSleep = scene.any_sleep;
        if (scene.any_combine)
            def.restitutionCallback = [](float a, uint64_t rule_a, float b, uint64_t rule_b) {
                return peer::combine_restitution(a, peer::Combine(rule_a), b,
                                                 peer::Combine(rule_b));
            };
        world_ = b3CreateWorld(&def);
        for (const peer::Body& body : scene.bodies) add_body(body);
        for (const peer::Joint& joint : scene.joints) add_joint(joint);
        b3World_RebuildStaticTree(world_);
    }

    ~World() {
        b3DestroyWorld(world_);
        for (b3MeshData* mesh : meshes_) b3DestroyMesh(mesh);
    }

    void step() {
        for (const int i : scene_.driven) {
            b3Body_ApplyForceToCenter(bodies_[i], vec(scene_.bodies[i].force), true);
            b3Body_ApplyTorque(bodies_[i], vec(scene_.bodies[i].torque), true);
        }
        b3World_Step(world_, scene_.dt, substeps);
        for (const int i : limited_) {
            const b3Vec3 spin = b3Body_GetAngularVelocity(bodies_[i]);
            const float excess = b3Length(spin) / scene_.bodies[i].max_angular_speed;
            if (excess > 1) b3Body_SetAngularVelocity(bodies_[i], b3MulSV(1 / excess, spin));
        }
    }

    peer::State state(size_t i) const {
        const b3BodyId id = bodies_[i];
        const b3Quat q = b3Body_GetRotation(id);
        return {plain(b3Body_GetPosition(id)),
                {q.v.x, q.v.y, q.v.z, q.s},
                plain(b3Body_GetLinearVelocity(id)),
                plain(b3Body_GetAngularVelocity(id)),
                !b3Body_IsAwake(id)};
    }

private:
    void add_shape(b3BodyId body, const b3ShapeDef& def, const peer::Shape& s, b3Transform pose) {
        std::vector<b3Vec3> points;
        for (const peer::V3& p : s.points) points.push_back(b3TransformPoint(pose, vec(p)));
        switch (s.type) {
            case peer::ShapeType::sphere: {
                const b3Sphere sphere{pose.p, s.radius};
                b3CreateSphereShape(body, &def, &sphere);
                break;
            }
            case peer::ShapeType::capsule: {
                const b3Capsule capsule{b3TransformPoint(pose, {0, -s.half_height, 0}),
                                        b3TransformPoint(pose, {0, s.half_height, 0}), s.radius};
                b3CreateCapsuleShape(body, &def, &capsule);
                break;
            }
            case peer::ShapeType::plane: {
                const b3Transform slab{b3MulSV(s.distance - plane_half_depth, vec(s.normal)),
                                       b3ComputeQuatBetweenUnitVectors({0, 1, 0}, vec(s.normal))};
                const b3BoxHull box =
                    b3MakeTransformedBoxHull(plane_half_width, plane_half_depth, plane_half_width,
                                             b3MulTransforms(pose, slab));
                b3CreateHullShape(body, &def, &box.base);
                break;
            }
            case peer::ShapeType::box: {
                const auto [x, y, z] = s.half_extents;
                const b3BoxHull box = b3MakeTransformedBoxHull(x, y, z, pose);
                b3CreateHullShape(body, &def, &box.base);
                break;
            }
            case peer::ShapeType::hull: {
                // A hull with too many edges for Box3D is simplified until it fits.
                b3HullData* hull = nullptr;
                for (int most = B3_MAX_HULL_VERTICES; !hull && most >= 4; --most)
                    hull = b3CreateHull(points.data(), int(points.size()), most);
                if (!hull) throw std::runtime_error("Box3D rejected a hull");
                b3CreateHullShape(body, &def, hull);
                b3DestroyHull(hull);
                break;
            }
            case peer::ShapeType::mesh: {
                std::vector<int32_t> indices;
                for (const auto& t : s.triangles) indices.insert(indices.end(), t.begin(), t.end());
                b3MeshDef mesh{};
                mesh.vertices = points.data();
                mesh.vertexCount = int(points.size());
                mesh.indices = indices.data();
                mesh.triangleCount = int(s.triangles.size());
                mesh.identifyEdges = true;
                meshes_.push_back(b3CreateMesh(&mesh, nullptr, 0));
                b3CreateMeshShape(body, &def, meshes_.back(), {1, 1, 1});
                break;
            }
            case peer::ShapeType::compound:
                for (const peer::Child& c : s.children)
                    add_shape(body, def, scene_.shapes[c.shape],
                              b3MulTransforms(pose, {vec(c.position), quat(c.rotation)}));
        }
    }

    void add_body(const peer::Body& b) {
        b3BodyDef def = b3DefaultBodyDef();
        def.type = b.type == peer::BodyType::dynamic     ? b3_dynamicBody
                   : b.type == peer::BodyType::kinematic ? b3_kinematicBody
                                                         : b3_staticBody;
        def.position = vec(b.position);
        def.rotation = quat(b.rotation);
        def.linearDamping = b.linear_damping;
        def.angularDamping = b.angular_damping;
        def.enableSleep = b.can_sleep;
        def.isBullet = b.ccd;
        // Box3D's one spin limit is on or off, so a limit the scene chose is applied after the
        // step.
        def.allowFastRotation = b.max_angular_speed > B3_MAX_ROTATION / scene_.dt;
        if (b.max_angular_speed != peer::default_max_angular_speed)
            limited_.push_back(int(bodies_.size()));
        const b3BodyId id = bodies_.emplace_back(b3CreateBody(world_, &def));

        b3ShapeDef shape = b3DefaultShapeDef();
        shape.baseMaterial.friction = b.friction;
        shape.baseMaterial.restitution = b.restitution;
        shape.baseMaterial.userMaterialId = uint64_t(b.combine);
        add_shape(id, shape, scene_.shapes[b.shape], b3Transform_identity);

        if (def.type == b3_dynamicBody) {
            b3MassData mass = b3Body_GetMassData(id);
            mass.inertia = b.inertia ? b3Matrix3{vec((*b.inertia)[0]), vec((*b.inertia)[1]),
                                                 vec((*b.inertia)[2])}
                                     : b3MulSM(b.mass / mass.mass, mass.inertia);
            mass.mass = b.mass;
            b3Body_SetMassData(id, mass);
        }
        if (def.type != b3_staticBody) {
            b3Body_SetLinearVelocity(id, vec(b.velocity));
            b3Body_SetAngularVelocity(id, vec(b.angular_velocity));
        }
    }

    // Box3D's hinges turn about the joint frame's Z axis and its sliders move along X.
    void place(b3JointDef& def, const peer::Joint& j) const {
        const b3Vec3 native = j.type == peer::JointType::hinge ? b3Vec3{0, 0, 1} : b3Vec3{1, 0, 0};
        const b3Quat frame = b3ComputeQuatBetweenUnitVectors(native, vec(j.axis));
        const auto local = [&](int body, const peer::V3& anchor) {
            const peer::Body& b = scene_.bodies[body];
            return b3InvMulTransforms({vec(b.position), quat(b.rotation)}, {vec(anchor), frame});
        };
        def.bodyIdA = bodies_[j.a];
        def.bodyIdB = bodies_[j.b];
        def.localFrameA = local(j.a, j.anchor_a);
        def.localFrameB = local(j.b, j.anchor_b);
        def.collideConnected = j.collide;
    }

    void add_joint(const peer::Joint& j) {
        const auto [lower, upper] = j.limits.value_or(std::array<float, 2>{});
        if (j.type == peer::JointType::ball) {
            b3SphericalJointDef def = b3DefaultSphericalJointDef();
            place(def.base, j);
            b3CreateSphericalJoint(world_, &def);
        } else if (j.type == peer::JointType::hinge) {
            b3RevoluteJointDef def = b3DefaultRevoluteJointDef();
            place(def.base, j);
            def.enableLimit = j.limits.has_value();
            def.lowerAngle = lower;
            def.upperAngle = upper;
            b3CreateRevoluteJoint(world_, &def);
        } else if (j.type == peer::JointType::slider) {
            b3PrismaticJointDef def = b3DefaultPrismaticJointDef();
            place(def.base, j);
            def.enableLimit = j.limits.has_value();
            def.lowerTranslation = lower;
            def.upperTranslation = upper;
            b3CreatePrismaticJoint(world_, &def);
        } else if (j.type == peer::JointType::fixed) {
            b3WeldJointDef def = b3DefaultWeldJointDef();
            place(def.base, j);
            b3CreateWeldJoint(world_, &def);
        } else {
            b3DistanceJointDef def = b3DefaultDistanceJointDef();
            place(def.base, j);
            def.length = b3Distance(vec(j.anchor_a), vec(j.anchor_b));
            b3CreateDistanceJoint(world_, &def);
        }
    }

    const peer::Scene& scene_;
    b3WorldId world_;
    std::vector<b3BodyId> bodies_;
    std::vector<int> limited_;
    std::vector<b3MeshData*> meshes_;
};

}  // namespace

int main(int argc, char** argv) {
    b3SetLogFcn([](const char*) {});  // It would go into the results.
    return peer::run<World>(argc, argv);
}
