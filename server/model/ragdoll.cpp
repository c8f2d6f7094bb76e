#include <fulcrum/model/ragdoll.hpp>

namespace fulcrum {
namespace {

/// Lengths are given for a body of 1.8 m, and masses as shares of the whole.
class Skeleton {
public:
    Skeleton(float height, float mass) : scale_(height / 1.8f), mass_(mass) {}

    [[nodiscard]] Shape box(Vec3 half_extents) const { return Box{half_extents * scale_}; }
    [[nodiscard]] Shape ball(float radius) const { return Sphere{radius * scale_}; }
    [[nodiscard]] Shape capsule(float radius, float half_height) const {
        return Capsule{.radius = radius * scale_, .half_height = half_height * scale_};
    }

    /// The foot is flat, so that a ragdoll that holds its pose can stand.
    [[nodiscard]] Shape shin() const {
        const Result<Compound> both = Compound::create(
            {{.shape = capsule(0.055f, 0.15f)},
             {.shape = box({0.05f, 0.03f, 0.13f}), .position = Vec3{0, -0.26f, -0.03f} * scale_}});
        return both ? Shape(both.value()) : capsule(0.055f, 0.235f);
    }

    std::uint32_t add_part(std::string name, Shape shape, Vec3 position, float share) {
        // Without damping, a limb would roll to and fro for long.
        assembly.bodies.push_back({.name = std::move(name),
                                   .def = {.shape = std::move(shape),
                                           .position = widen(position * scale_),
                                           .mass = mass_ * share,
                                           .friction = 0.8f,
                                           .angular_damping = 1}});
        return static_cast<std::uint32_t>(assembly.bodies.size() - 1);
    }

    /// `friction` is in N m, for 80 kg. Without it, a limb that hangs free would swing for minutes.
    [[nodiscard]] JointAxis axis(Limits limits, float friction) const {
        return {.limits = limits, .motor = {.max_force = friction * scale_ * mass_ / 80}};
    }

    [[nodiscard]] JointKind socket(Limits x, Limits y, Limits z, float friction) const {
        return SixAxisJoint{.angular = {axis(x, friction), axis(y, friction), axis(z, friction)}};
    }

    [[nodiscard]] JointKind hinge(Limits x, float friction) const {
        return HingeJoint{axis(x, friction)};
    }

    /// The frames are the ragdoll's own, so x bends forwards and back, and z sideways.
    void join(std::string name, std::uint32_t a, std::uint32_t b, Vec3 anchor, JointKind kind) {
        const Pose frame{widen(anchor * scale_)};
        assembly.joints.push_back({std::move(name), {kind}, a, b, frame, frame});
    }

    Assembly assembly;

private:
    float scale_, mass_;
};

/// `side` is -1 for the left, and 1 for the right.
void add_limbs(Skeleton& body, float side, std::uint32_t pelvis, std::uint32_t torso) {
    const std::string name = side < 0 ? "left_" : "right_";
    const auto sideways = [side](float inwards, float outwards) {
        return side < 0 ? Limits{-outwards, inwards} : Limits{-inwards, outwards};
    };
    const float arm = 0.24f * side, leg = 0.09f * side;
    const auto upper_arm =
        body.add_part(name + "upper_arm", body.capsule(0.05f, 0.1f), {arm, 1.32f, 0}, 0.03f);
    const auto forearm =
        body.add_part(name + "forearm", body.capsule(0.045f, 0.14f), {arm, 0.98f, 0}, 0.025f);
    const auto thigh =
        body.add_part(name + "thigh", body.capsule(0.075f, 0.13f), {leg, 0.7f, 0}, 0.11f);
    const auto shin = body.add_part(name + "shin", body.shin(), {leg, 0.29f, 0}, 0.065f);
    body.join(name + "shoulder", torso, upper_arm, {arm, 1.44f, 0},
              body.socket({-0.9f, 2.8f}, {-0.8f, 0.8f}, sideways(0.2f, 1.8f), 0.5f));
    body.join(name + "elbow", upper_arm, forearm, {arm, 1.17f, 0}, body.hinge({0, 2.4f}, 0.1f));
    body.join(name + "hip", pelvis, thigh, {leg, 0.9f, 0},
              body.socket({-0.4f, 2}, {-0.5f, 0.5f}, sideways(0.3f, 0.8f), 2));
    // It is ahead of the line of the weight, so that it gives way in spite of its friction.
    body.join(name + "knee", thigh, shin, {leg, 0.495f, -0.02f}, body.hinge({-2.4f, 0}, 0.6f));
}

}  // namespace

Assembly humanoid_ragdoll(float height, float mass) {
    Skeleton body(height, mass);
    const auto pelvis =
        body.add_part("pelvis", body.box({0.16f, 0.09f, 0.1f}), {0, 0.97f, 0}, 0.15f);
    // The whole takes up 87 litres, so that it floats as a person does.
    const auto torso =
        body.add_part("torso", body.box({0.17f, 0.21f, 0.13f}), {0, 1.29f, 0}, 0.32f);
    const auto head = body.add_part("head", body.ball(0.12f), {0, 1.68f, 0}, 0.07f);
    body.join("waist", pelvis, torso, {0, 1.07f, 0},
              body.socket({-0.9f, 0.4f}, {-0.6f, 0.6f}, {-0.4f, 0.4f}, 2));
    body.join("neck", torso, head, {0, 1.54f, 0},
              body.socket({-0.7f, 0.6f}, {-1, 1}, {-0.5f, 0.5f}, 0.4f));
    add_limbs(body, -1, pelvis, torso);
    add_limbs(body, 1, pelvis, torso);
    return std::move(body.assembly);
}

}  // namespace fulcrum
