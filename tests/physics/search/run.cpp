#include "run.hpp"

#include <algorithm>

#include "potential.hpp"

namespace fulcrum::search {
namespace {

class Recorder {
public:
    explicit Recorder(const Scene& scene)
        : scene_(scene),
          world_(build_world(scene)),
          bodies_(world_.bodies()),
          joints_(world_.joints()) {
        for (int i = 0; i < scene.body_count(); ++i) {
            const BodyDef& body = scene.bodies[i];
            masses_.push_back(world_.mass_properties(bodies_[i]).value_or(MassProperties{}));
            inertias_.push_back(masses_.back().inertia.matrix());
            run_.radii.push_back(is_dynamic(body) ? bounding_radius(body.shape) : 0);
            run_.mass += is_dynamic(body) ? body.mass : 0;
            drift_ += world_.surface_velocity(bodies_[i]);
            if (body.fluid) drift_ += rotate(body.rotation, body.fluid->flow);
            if (body.wind) drift_ += rotate(body.rotation, body.wind->velocity);
        }
    }

    Run record() && {
        add_sample();
        while (run_.last_tick() < scene_.ticks && run_.samples.back().awake > 0) {
            world_.step();
            add_sample();
        }
        return std::move(run_);
    }

private:
    void add_sample() {
        Sample& sample = run_.samples.emplace_back();
        sample.substeps = world_.stats().max_substeps;
        sample.bodies.reserve(bodies_.size());
        DVec3 centre;
        for (int i = 0; i < scene_.body_count(); ++i) {
            BodySample body{world_.state(bodies_[i]).value()};
            body.centre = body.position + widen(rotate(body.rotation, masses_[i].centre_of_mass));
            body.speed = length(body.velocity) + length(body.angular_velocity) * run_.radii[i];
            if (is_dynamic(scene_.bodies[i])) centre += body.centre * (masses_[i].mass / run_.mass);
            sample.bodies.push_back(body);
        }
        for (int i = 0; i < scene_.body_count(); ++i) {
            if (is_dynamic(scene_.bodies[i])) add_body(sample, i, centre);
        }
        for (int i = 0; i < static_cast<int>(joints_.size()); ++i) add_joint(sample, i);
    }

    void add_body(Sample& sample, int index, const DVec3& centre_of_all) const {
        const BodySample& body = sample.bodies[index];
        const double mass = masses_[index].mass;
        const DVec3 momentum = widen(body.velocity) * mass, arm = body.centre - centre_of_all;
        const Vec3 own_spin = unrotate(body.rotation, body.angular_velocity);
        const DVec3 spin = widen(rotate(body.rotation, inertias_[index] * own_spin));
        const double kinetic = (mass * length_squared(widen(body.velocity - drift_)) +
                                dot(spin, widen(body.angular_velocity))) /
                               2;
        sample.kinetic += kinetic;
        sample.energy += kinetic + potential_energy(scene_, scene_.bodies[index], body);
        sample.momentum += momentum;
        sample.momentum_scale += length(momentum);
        sample.angular_momentum += spin + cross(arm, momentum);
        sample.angular_momentum_scale += length(spin) + length(cross(arm, momentum));
        sample.awake += body.asleep ? 0 : 1;
    }

    void add_joint(Sample& sample, int index) const {
        double gap_squared = 0, bend_squared = 0;
        const auto add_axis = [&](const JointAxis& axis, Motion motion, float value) {
            const double excess = value - std::clamp(value, axis.limits.min, axis.limits.max);
            (motion == Motion::linear ? gap_squared : bend_squared) += excess * excess;
            const double stretch = value - axis.spring.target;
            sample.energy += axis.spring.stiffness * stretch * stretch / 2;
        };
        const JointState state = world_.joint_state(joints_[index]).value();
        for_each_axis(scene_.joints[index].kind, state, add_axis);
        const double gap = std::sqrt(gap_squared), bend = std::sqrt(bend_squared);
        if (!(gap <= sample.gap.amount)) sample.gap = {gap, index};
        if (!(bend <= sample.bend.amount)) sample.bend = {bend, index};
    }

    const Scene& scene_;
    World world_;
    std::vector<BodyId> bodies_;
    std::vector<JointId> joints_;
    std::vector<MassProperties> masses_;
    std::vector<Mat3> inertias_;
    /// m/s. A level conveyor, river or wind does no work in its own frame, so energy is taken
    /// there.
    Vec3 drift_;
    Run run_;
};

}  // namespace

Run run_scene(const Scene& scene) {
    return Recorder(scene).record();
}

}  // namespace fulcrum::search
