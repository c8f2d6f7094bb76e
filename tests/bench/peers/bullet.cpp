// Runs a Fulcrum scene on Bullet's btDiscreteDynamicsWorld with its default solver settings.
// That world has one thread, so --threads is ignored.
#include <BulletCollision/CollisionDispatch/btInternalEdgeUtility.h>
#include <LinearMath/btConvexHullComputer.h>
#include <btBulletDynamicsCommon.h>

#include "runner.hpp"

namespace {

btVector3 vec(const peer::V3& v) {
    return {v[0], v[1], v[2]};
}
peer::V3 plain(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}
btTransform pose(const peer::V3& p, const peer::Q4& q) {
    return btTransform(btQuaternion(q[0], q[1], q[2], q[3]), vec(p));
}
btMatrix3x3 diagonal(const btVector3& d) {
    return btMatrix3x3::getIdentity().scaled(d);
}
btMatrix3x3 outer(const btVector3& a, const btVector3& b) {
    return {b * a.x(), b * a.y(), b * a.z()};
}

// Integrals of 1, x and x xT over a solid. Bullet takes the inertia of capsules, hulls and
// compounds from their bounding boxes, which is not what the scene format asks for.
struct Moments {
    btScalar volume = 0;
    btVector3 first{0, 0, 0};
    btMatrix3x3 second = diagonal({0, 0, 0});

    void add(const Moments& m, const btTransform& t) {
        const btVector3 p = t.getOrigin(), turned = t.getBasis() * m.first;
        volume += m.volume;
        first += turned + p * m.volume;
        second += t.getBasis() * m.second * t.getBasis().transpose() + outer(turned, p) +
                  outer(p, turned) + outer(p, p) * m.volume;
    }
};

Moments capsule_moments(btScalar r, btScalar h) {
    const btScalar tube = 2 * SIMD_PI * r * r * h, ball = 4 * SIMD_PI * r * r * r / 3;
    const btScalar across = r * r * (tube / 4 + ball / 5);
    const btScalar along = tube * h * h / 3 + ball * (r * r / 5 + h * h + 3 * h * r / 4);
    return {tube + ball, {0, 0, 0}, diagonal({across, along, across})};
}

Moments hull_moments(const btConvexHullComputer& hull) {
    Moments m;
    for (int f = 0; f < hull.faces.size(); ++f) {
        const auto* edge = &hull.edges[hull.faces[f]];
        const int apex = edge->getSourceVertex();
        for (edge = edge->getNextEdgeOfFace(); edge->getTargetVertex() != apex;
             edge = edge->getNextEdgeOfFace()) {
            const btVector3 a = hull.vertices[apex], b = hull.vertices[edge->getSourceVertex()],
                            c = hull.vertices[edge->getTargetVertex()], sum = a + b + c;
            const btScalar volume = a.triple(b, c) / 6;
            m.volume += volume;
            m.first += sum * (volume / 4);
            m.second += (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum)) * (volume / 20);
        }
    }
    return m;
}

class World {
public:
    World(const peer::Scene& scene, const peer::Options& options) : scene_(scene) {
        world_.setGravity(vec(scene.gravity));
        world_.setForceUpdateAllAabbs(false);
        gCalculateCombinedFrictionCallback = [](const btCollisionObject* a,
                                                const btCollisionObject* b) {
            return btSqrt(a->getFriction() * b->getFriction());
        };
        gCalculateCombinedRestitutionCallback = [](const btCollisionObject* a,
                                                   const btCollisionObject* b) {
            return peer::combine_restitution(a->getRestitution(), peer::Combine(a->getUserIndex()),
                                             b->getRestitution(), peer::Combine(b->getUserIndex()));
        };
        gContactAddedCallback = [](btManifoldPoint& point, const btCollisionObjectWrapper* a, int,
                                   int, const btCollisionObjectWrapper* b, int part, int triangle) {
            btAdjustInternalEdgeContacts(point, b, a, part, triangle);
            return true;
        };
        for (const peer::Shape& shape : scene.shapes) solids_.push_back(make_solid(shape, options));
        for (const peer::Body& body : scene.bodies) add_body(body, options);
        for (const peer::Joint& joint : scene.joints) add_joint(joint);
    }

    void step() {
        for (const int i : scene_.driven) {
            bodies_[i]->activate();
            bodies_[i]->applyCentralForce(vec(scene_.bodies[i].force));
            bodies_[i]->applyTorque(vec(scene_.bodies[i].torque));
        }
        for (const int i : kinematic_) {
            btTransform next;
            btTransformUtil::integrateTransform(
                bodies_[i]->getWorldTransform(), vec(scene_.bodies[i].velocity),
                vec(scene_.bodies[i].angular_velocity), scene_.dt, next);
            bodies_[i]->setWorldTransform(next);
        }
        world_.stepSimulation(scene_.dt, 0);
        for (const int i : limited_) {
            const btVector3 spin = bodies_[i]->getAngularVelocity();
            const btScalar excess = spin.length() / scene_.bodies[i].max_angular_speed;
            if (excess > 1) bodies_[i]->setAngularVelocity(spin / excess);
        }
    }

    peer::State state(size_t i) const {
        const btRigidBody& b = *bodies_[i];
        const btTransform t = b.getWorldTransform() * mass_frames_[i].inverse();
        const btQuaternion q = t.getRotation();
        return {plain(t.getOrigin()),
                {q.x(), q.y(), q.z(), q.w()},
                plain(b.getLinearVelocity()),
                plain(b.getAngularVelocity()),
                !b.isActive()};
    }

private:
    struct Solid {
        btCollisionShape* shape;
        Moments moments;
    };

    Solid make_solid(const peer::Shape& s, const peer::Options& options) const {
        switch (s.type) {
            case peer::ShapeType::sphere:
                return {new btSphereShape(s.radius), capsule_moments(s.radius, 0)};
            case peer::ShapeType::plane:
                return {new btStaticPlaneShape(vec(s.normal), s.distance), {}};
            case peer::ShapeType::capsule:
                return {new btCapsuleShape(s.radius, 2 * s.half_height),
                        capsule_moments(s.radius, s.half_height)};
            case peer::ShapeType::box: {
                const btVector3 half = vec(s.half_extents);
                const btScalar volume = 8 * half.x() * half.y() * half.z();
                return {new btBoxShape(half),
                        {volume, {0, 0, 0}, diagonal(half * half * (volume / 3))}};
            }
            case peer::ShapeType::hull: {
                // Bullet adds its margin outside a hull, so the hull is shrunk by as much first.
                btConvexHullComputer hull, core;
                const int count = int(s.points.size());
                hull.compute(s.points[0].data(), sizeof(peer::V3), count, 0, 0);
                const btScalar margin = core.compute(s.points[0].data(), sizeof(peer::V3), count,
                                                     CONVEX_DISTANCE_MARGIN, 0.25f);
                auto* shape = new btConvexHullShape(&core.vertices[0].x(), core.vertices.size());
                shape->setMargin(margin);
                shape->recalcLocalAabb();
                return {shape, hull_moments(hull)};
            }
            case peer::ShapeType::mesh: {
                auto* mesh = new btTriangleMesh;
                for (const auto& t : s.triangles)
                    mesh->addTriangle(vec(s.points[t[0]]), vec(s.points[t[1]]),
                                      vec(s.points[t[2]]));
                auto* shape = new btBvhTriangleMeshShape(mesh, true);
                if (options.smooth_edges) btGenerateInternalEdgeInfo(shape, new btTriangleInfoMap);
                return {shape, {}};
            }
            default: {
                auto* shape = new btCompoundShape;
                Moments moments;
                for (const peer::Child& c : s.children) {
                    shape->addChildShape(pose(c.position, c.rotation), solids_[c.shape].shape);
                    moments.add(solids_[c.shape].moments, pose(c.position, c.rotation));
                }
                return {shape, moments};
            }
        }
    }

    // A Bullet body sits at its centre of mass along its principal axes, so other shapes are
    // offset.
    static btCollisionShape* offset_shape(btCollisionShape* shape, const btTransform& offset) {
        if (offset == btTransform::getIdentity()) return shape;
        if (shape->getShapeType() == CONVEX_HULL_SHAPE_PROXYTYPE) {
            const auto* hull = static_cast<btConvexHullShape*>(shape);
            auto* moved = new btConvexHullShape;
            moved->setMargin(hull->getMargin());
            for (int i = 0; i < hull->getNumPoints(); ++i)
                moved->addPoint(offset * hull->getScaledPoint(i));
            return moved;
        }
        auto* wrapper = new btCompoundShape;
        wrapper->addChildShape(offset, shape);
        return wrapper;
    }

    void add_body(const peer::Body& b, const peer::Options& options) {
        const bool dynamic = b.type == peer::BodyType::dynamic;
        const auto& [shape, m] = solids_[b.shape];
        btTransform& frame = mass_frames_.emplace_back(btTransform::getIdentity());
        btVector3 principal(0, 0, 0);
        btScalar thickness = 0;
        if (dynamic) {
            frame.setOrigin(m.first / m.volume);
            const btMatrix3x3 spread =
                m.second * (1 / m.volume) - outer(frame.getOrigin(), frame.getOrigin());
            const btScalar trace = spread[0][0] + spread[1][1] + spread[2][2];
            btMatrix3x3 inertia = (diagonal({trace, trace, trace}) - spread) * b.mass;
            if (b.inertia)
                inertia = {vec((*b.inertia)[0]), vec((*b.inertia)[1]), vec((*b.inertia)[2])};
            inertia.diagonalize(frame.getBasis(), 1e-7f, 50);
            principal = {inertia[0][0], inertia[1][1], inertia[2][2]};
            thickness = btSqrt(3 * std::min({spread[0][0], spread[1][1], spread[2][2]}));
        }

        btRigidBody::btRigidBodyConstructionInfo info(
            dynamic ? b.mass : 0, nullptr, offset_shape(shape, frame.inverse()), principal);
        info.m_startWorldTransform = pose(b.position, b.rotation) * frame;
        info.m_friction = b.friction;
        info.m_restitution = b.restitution;
        info.m_linearDamping = 1 - std::exp(-b.linear_damping);
        info.m_angularDamping = 1 - std::exp(-b.angular_damping);
        auto* body = new btRigidBody(info);
        body->setUserIndex(int(b.combine));
        body->setLinearVelocity(vec(b.velocity));
        body->setAngularVelocity(vec(b.angular_velocity));
        if (!options.gyroscopic) body->setFlags(0);
        if (dynamic && (b.ccd || options.sweep)) {
            body->setCcdMotionThreshold(thickness);
            body->setCcdSweptSphereRadius(0.8f * thickness);
        }
        if (options.smooth_edges && shape->getShapeType() == TRIANGLE_MESH_SHAPE_PROXYTYPE)
            body->setCollisionFlags(body->getCollisionFlags() |
                                    btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK);
        if (b.type == peer::BodyType::kinematic) {
            body->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
            kinematic_.push_back(int(bodies_.size()));
        }
        if (b.type == peer::BodyType::kinematic || (dynamic && !b.can_sleep))
            body->setActivationState(DISABLE_DEACTIVATION);
        if (b.max_angular_speed != peer::default_max_angular_speed)
            limited_.push_back(int(bodies_.size()));
        world_.addRigidBody(body);
        bodies_.push_back(body);
    }

    void add_joint(const peer::Joint& j) {
        btRigidBody &a = *bodies_[j.a], &b = *bodies_[j.b];
        // Bullet's hinges turn about the joint frame's Z axis and its sliders move along X.
        const btVector3 native =
            j.type == peer::JointType::hinge ? btVector3(0, 0, 1) : btVector3(1, 0, 0);
        const btTransform frame(shortestArcQuat(native, vec(j.axis)), vec(j.anchor_a));
        const btTransform inA = a.getWorldTransform().inverseTimes(frame);
        const btTransform inB = b.getWorldTransform().inverseTimes(frame);
        btTypedConstraint* joint = nullptr;
        if (j.type == peer::JointType::ball) {
            joint = new btPoint2PointConstraint(a, b, inA.getOrigin(), inB.getOrigin());
        } else if (j.type == peer::JointType::hinge) {
            auto* hinge = new btHingeConstraint(a, b, inA, inB, true);
            if (j.limits) hinge->setLimit((*j.limits)[0], (*j.limits)[1]);
            joint = hinge;
        } else if (j.type == peer::JointType::slider) {
            auto* slider = new btSliderConstraint(a, b, inA, inB, true);
            if (j.limits) {
                slider->setLowerLinLimit((*j.limits)[0]);
                slider->setUpperLinLimit((*j.limits)[1]);
            }
            joint = slider;
        } else if (j.type == peer::JointType::fixed) {
            joint = new btFixedConstraint(a, b, inA, inB);
        } else {
            throw std::runtime_error("Bullet has no distance joint");
        }
        world_.addConstraint(joint, !j.collide);
    }

    // Bullet's objects live until the process exits: tearing down a large world takes quadratic
    // time.
    const peer::Scene& scene_;
    btDefaultCollisionConfiguration* config_ = new btDefaultCollisionConfiguration;
    btDiscreteDynamicsWorld& world_ =
        *new btDiscreteDynamicsWorld(new btCollisionDispatcher(config_), new btDbvtBroadphase,
                                     new btSequentialImpulseConstraintSolver, config_);
    std::vector<Solid> solids_;
    std::vector<btRigidBody*> bodies_;
    std::vector<btTransform> mass_frames_;
    std::vector<int> kinematic_, limited_;
};

}  // namespace

int main(int argc, char** argv) {
    return peer::run<World>(argc, argv);
}
