// Runs a Fulcrum scene on Jolt Physics with its default solver settings and one collision step.
#include <Jolt/Jolt.h>
// Jolt.h has to come before the engine's other headers.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "runner.hpp"

namespace {

using namespace JPH;

constexpr ObjectLayer static_layer = 0, moving_layer = 1;

Vec3 vec(const peer::V3& v) {
    return {v[0], v[1], v[2]};
}
Quat quat(const peer::Q4& q) {
    return {q[0], q[1], q[2], q[3]};
}
peer::V3 plain(Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

struct Layers final : BroadPhaseLayerInterface,
                      ObjectVsBroadPhaseLayerFilter,
                      ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(uint8(layer));
    }
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override {
        return a == moving_layer || b.GetValue() == moving_layer;
    }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a == moving_layer || b == moving_layer;
    }
};

// Keeps jointed bodies from colliding. A body's group id is its index in the scene.
struct JointFilter final : GroupFilter {
    std::vector<std::vector<CollisionGroup::GroupID>> partners;
    bool CanCollide(const CollisionGroup& a, const CollisionGroup& b) const override {
        if (!a.GetGroupFilter() || !b.GetGroupFilter()) return true;
        const auto& list = partners[a.GetGroupID()];
        return std::find(list.begin(), list.end(), b.GetGroupID()) == list.end();
    }
};

class World {
public:
    World(const peer::Scene& scene, const peer::Options& options)
        : scene_(scene),
          scratch_(1u << 30),  // only the pages a step touches become resident
          jobs_(cMaxPhysicsJobs, cMaxPhysicsBarriers, options.threads - 1) {
        const uint count = uint(scene.bodies.size());
        const uint pairs = std::max(std::min(16 * count, 1u << 18), 2 * count) + 1024;
        system_.Init(count + 1, 0, pairs, pairs, layers_, layers_, layers_);
        system_.SetGravity(vec(scene.gravity));
        PhysicsSettings settings;
        settings.mAllowSleeping = scene.any_sleep;
        system_.SetPhysicsSettings(settings);
        if (scene.any_combine)
            system_.SetCombineRestitution([](const Body& a, const SubShapeID&, const Body& b,
                                             const SubShapeID&) {
                return peer::combine_restitution(a.GetRestitution(), peer::Combine(a.GetUserData()),
                                                 b.GetRestitution(),
                                                 peer::Combine(b.GetUserData()));
            });

        for (const peer::Shape& shape : scene.shapes) {
            const Shape::ShapeResult result = make_shape(shape);
            if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
            shapes_.push_back(result.Get());
        }
        std::vector<BodyID> ids;
        for (const peer::Body& body : scene.bodies) ids.push_back(add_body(body, options));
        BodyInterface& api = system_.GetBodyInterfaceNoLock();
        api.AddBodiesFinalize(ids.data(), int(count), api.AddBodiesPrepare(ids.data(), int(count)),
                              EActivation::Activate);
        for (const peer::Joint& joint : scene.joints) add_joint(joint);
        system_.OptimizeBroadPhase();
    }

    void step() {
        for (const int i : scene_.driven)
            system_.GetBodyInterfaceNoLock().AddForceAndTorque(
                bodies_[i]->GetID(), vec(scene_.bodies[i].force), vec(scene_.bodies[i].torque));
        if (system_.Update(scene_.dt, 1, &scratch_, &jobs_) != EPhysicsUpdateError::None)
            throw std::runtime_error("Jolt ran out of room for contacts");
    }

    peer::State state(size_t i) const {
        const Body& b = *bodies_[i];
        const Quat q = b.GetRotation();
        return {plain(b.GetPosition()),
                {q.GetX(), q.GetY(), q.GetZ(), q.GetW()},
                plain(b.GetLinearVelocity()),
                plain(b.GetAngularVelocity()),
                !b.IsActive()};
    }

private:
    Shape::ShapeResult make_shape(const peer::Shape& s) const {
        switch (s.type) {
            case peer::ShapeType::sphere: return SphereShapeSettings(s.radius).Create();
            case peer::ShapeType::plane:
                return PlaneShapeSettings(Plane(vec(s.normal), -s.distance)).Create();
            case peer::ShapeType::capsule:
                return CapsuleShapeSettings(s.half_height, s.radius).Create();
            case peer::ShapeType::box: {
                const Vec3 half = vec(s.half_extents);
                return BoxShapeSettings(half, std::min(cDefaultConvexRadius, half.ReduceMin() / 2))
                    .Create();
            }
            case peer::ShapeType::hull: {
                Array<Vec3> points;
                for (const peer::V3& p : s.points) points.push_back(vec(p));
                return ConvexHullShapeSettings(points).Create();
            }
            case peer::ShapeType::mesh: {
                VertexList vertices;
                IndexedTriangleList triangles;
                for (const peer::V3& p : s.points) vertices.push_back(Float3(p[0], p[1], p[2]));
                for (const auto& t : s.triangles)
                    triangles.push_back(IndexedTriangle(t[0], t[1], t[2], 0));
                return MeshShapeSettings(vertices, triangles).Create();
            }
            default: {
                StaticCompoundShapeSettings compound;
                for (const peer::Child& c : s.children)
                    compound.AddShape(vec(c.position), quat(c.rotation), shapes_[c.shape].GetPtr());
                return compound.Create();
            }
        }
    }

    BodyID add_body(const peer::Body& b, const peer::Options& options) {
        const EMotionType motion = b.type == peer::BodyType::dynamic     ? EMotionType::Dynamic
                                   : b.type == peer::BodyType::kinematic ? EMotionType::Kinematic
                                                                         : EMotionType::Static;
        BodyCreationSettings s(shapes_[b.shape].GetPtr(), vec(b.position), quat(b.rotation), motion,
                               motion == EMotionType::Static ? static_layer : moving_layer);
        s.mLinearVelocity = vec(b.velocity);
        s.mAngularVelocity = vec(b.angular_velocity);
        s.mFriction = b.friction;
        s.mRestitution = b.restitution;
        s.mUserData = uint64(b.combine);
        s.mLinearDamping = b.linear_damping;
        s.mAngularDamping = b.angular_damping;
        s.mMaxAngularVelocity = b.max_angular_speed;
        s.mAllowSleeping = b.can_sleep;
        s.mApplyGyroscopicForce = options.gyroscopic;
        s.mEnhancedInternalEdgeRemoval = options.smooth_edges;
        if (b.ccd || options.sweep) s.mMotionQuality = EMotionQuality::LinearCast;
        s.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        s.mMassPropertiesOverride.mMass = b.mass;
        if (b.inertia || motion == EMotionType::Kinematic) {
            s.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
            s.mMassPropertiesOverride.mInertia = Mat44::sIdentity();
            for (uint c = 0; b.inertia && c < 3; ++c)
                s.mMassPropertiesOverride.mInertia.SetColumn3(c, vec((*b.inertia)[c]));
        }
        bodies_.push_back(system_.GetBodyInterfaceNoLock().CreateBody(s));
        return bodies_.back()->GetID();
    }

    template <class Settings>
    void attach(const peer::Joint& j, Settings& s) {
        s.mPoint1 = vec(j.anchor_a);
        s.mPoint2 = vec(j.anchor_b);
        system_.AddConstraint(s.Create(*bodies_[j.a], *bodies_[j.b]));
    }

    template <class Settings>
    void attach_along_axis(const peer::Joint& j, Settings& s) {
        s.mNormalAxis1 = s.mNormalAxis2 = vec(j.axis).GetNormalizedPerpendicular();
        if (j.limits) {
            s.mLimitsMin = (*j.limits)[0];
            s.mLimitsMax = (*j.limits)[1];
        }
        attach(j, s);
    }

    void add_joint(const peer::Joint& j) {
        if (j.type == peer::JointType::ball) {
            PointConstraintSettings s;
            attach(j, s);
        } else if (j.type == peer::JointType::hinge) {
            HingeConstraintSettings s;
            s.mHingeAxis1 = s.mHingeAxis2 = vec(j.axis);
            attach_along_axis(j, s);
        } else if (j.type == peer::JointType::slider) {
            SliderConstraintSettings s;
            s.mSliderAxis1 = s.mSliderAxis2 = vec(j.axis);
            attach_along_axis(j, s);
        } else if (j.type == peer::JointType::fixed) {
            FixedConstraintSettings s;
            attach(j, s);
        } else {
            DistanceConstraintSettings s;
            attach(j, s);
        }
        if (j.collide) return;
        filter_->partners.resize(bodies_.size());
        for (const auto& [self, other] : {std::pair(j.a, j.b), std::pair(j.b, j.a)}) {
            filter_->partners[self].push_back(other);
            bodies_[self]->SetCollisionGroup(CollisionGroup(filter_, self, 0));
        }
    }

    const peer::Scene& scene_;
    Layers layers_;
    Ref<JointFilter> filter_ = new JointFilter;
    TempAllocatorImpl scratch_;
    JobSystemThreadPool jobs_;
    PhysicsSystem system_;
    std::vector<Ref<Shape>> shapes_;
    std::vector<Body*> bodies_;
};

}  // namespace

int main(int argc, char** argv) {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
    return peer::run<World>(argc, argv);
}
