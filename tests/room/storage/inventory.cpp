#include "tests/room/storage/inventory.hpp"

#include <iomanip>
#include <sstream>

namespace fulcrum::test {
namespace {

class Inventory {
public:
    explicit Inventory(const Room& room) : room_(room) {
        out_ << std::setprecision(9) << "tick " << room.tick();
        add("gravity", room.world().def().gravity);
        add(room.properties());
        for (const BodyId id : room.world().bodies()) add(*room.body(id));
        for (const JointId id : room.world().joints()) add(id);
        for (const auto& [id, player] : room.players()) add(player);
        for (const auto& [id, timer] : room.timers()) {
            out_ << "\ntimer " << id << ' ' << timer.handler << ' ' << timer.repeats << ' '
                 << timer.delay << ' ' << timer.due;
        }
    }

    [[nodiscard]] std::string text() const { return out_.str() + '\n'; }

private:
    void add(const char* name, const auto& v) {
        out_ << ' ' << name << ' ' << v.x << ' ' << v.y << ' ' << v.z;
        if constexpr (requires { v.w; }) out_ << ' ' << v.w;
    }

    void add(const Properties& properties) {
        for (const auto& [key, value] : properties) out_ << ' ' << key << '=' << value;
    }

    void add(BodyId id) { out_ << " #" << id.index << '.' << id.generation; }

    void add(const BodyInfo& body) {
        const BodyDef def = room_.world().body_def(body.id).value();
        const BodyState state = room_.world().state(body.id).value();
        // Whether a kinematic body at rest counts as asleep is the engine's affair.
        const bool asleep = state.asleep && def.type == BodyType::dynamic;
        out_ << "\nbody";
        add(body.id);
        out_ << ' ' << body.name << ' ' << body.extras << " owner " << body.owner << " type "
             << static_cast<int>(def.type) << " shape " << def.shape.index() << " friction "
             << def.friction << " restitution " << def.restitution << " layers "
             << def.filter.layers << " sensor " << def.sensor << " asleep " << asleep << " mass "
             << def.mass << " damping " << def.linear_damping << ' ' << def.angular_damping
             << " gravity " << def.gravity_scale << " ccd " << def.ccd << " volume "
             << shape_mass(def.shape).volume;
        if (def.inertia) add("inertia", def.inertia->moments);
        if (def.centre_of_mass) add("centre", *def.centre_of_mass);
        add("position", state.position);
        add("rotation", state.rotation);
        add("velocity", state.velocity);
        add("spin", state.angular_velocity);
        if (const Control* control = room_.control(body.id)) {
            out_ << ' ' << control->controller.type();
        }
        add(room_.properties(body.id));
    }

    void add(JointId id) {
        const JointDef def = room_.world().joint_def(id).value();
        out_ << "\njoint #" << id.index << '.' << id.generation << ' ' << room_.joint_name(id)
             << " kind " << def.kind.index();
        add(def.a);
        add(def.b);
        for (const Pose& frame : {def.frame_a, def.frame_b}) {
            add("anchor", frame.position);
            add("turned", frame.rotation);
        }
        out_ << " breaks " << def.break_force << ' ' << def.break_torque;
        if (const auto* ball = std::get_if<BallJoint>(&def.kind)) add(ball->swing);
        if (const auto* hinge = std::get_if<HingeJoint>(&def.kind)) add(hinge->angle);
        if (const auto* slider = std::get_if<SliderJoint>(&def.kind)) add(slider->travel);
        if (const auto* rod = std::get_if<DistanceJoint>(&def.kind)) add(rod->length);
        if (const auto* any = std::get_if<SixAxisJoint>(&def.kind)) {
            for (const JointAxis& axis : any->linear) add(axis);
            for (const JointAxis& axis : any->angular) add(axis);
        }
    }

    void add(const JointAxis& axis) {
        out_ << " axis " << axis.limits.min << ' ' << axis.limits.max << ' ' << axis.motor.speed
             << ' ' << axis.motor.max_force << ' ' << axis.spring.stiffness << ' '
             << axis.spring.damping << ' ' << axis.spring.target;
    }

    void add(const Player& player) {
        const Identity& who = player.identity;
        out_ << "\nplayer " << player.id << ' ' << who.subject << ' ' << who.name << " role "
             << static_cast<int>(who.role) << " plays " << who.plays() << " token " << who.token_id;
        for (const BodyId body : player.bodies) add(body);
    }

    const Room& room_;
    std::ostringstream out_;
};

}  // namespace

std::string inventory(const Room& room) {
    return Inventory(room).text();
}

std::string inventory_of_playback(ByteView file) {
    Room room = storage::open_playback(storage::Recording::open(file).value()).value();
    std::string text = inventory(room);
    for (int stretch = 0; stretch < 3; ++stretch) {
        for (int tick = 0; tick < 25; ++tick) room.step();
        text += inventory(room);
    }
    return text;
}

}  // namespace fulcrum::test
