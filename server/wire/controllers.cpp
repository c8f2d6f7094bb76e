#include <fulcrum/wire/inputs.hpp>

namespace fulcrum::wire {
namespace {

auto write_kind(Builder& out, const DirectDef& def) {
    return fb::CreateDirect(out, def.max_force, def.max_torque, def.max_impulse,
                            def.max_angular_impulse);
}

auto write_kind(Builder& out, const ShipDef& def) {
    const fb::Vec3 force = write(def.max_force), torque = write(def.max_torque);
    const fb::Vec3 spin = write(def.max_spin);
    return fb::CreateShip(out, &force, &torque, &spin, def.max_speed, def.response, def.stabiliser);
}

auto write_kind(Builder& out, const CharacterDef& def) {
    return fb::CreateCharacter(out, def.speed, def.run_speed, def.acceleration,
                               def.air_acceleration, def.turn_speed, def.jump_height,
                               def.step_height, def.max_slope, def.max_push);
}

auto write_kind(Builder& out, const CarDef& def) {
    std::vector<fb::Wheel> wheels;
    wheels.reserve(def.wheels.size());
    for (const Wheel& w : def.wheels) wheels.emplace_back(write(w.position), w.steers, w.drives);
    return fb::CreateCarDirect(out, &wheels, def.wheel_radius, def.suspension_travel,
                               def.suspension_frequency, def.suspension_damping, def.grip,
                               def.acceleration, def.braking, def.boost, def.max_speed,
                               def.turn_radius);
}

CarDef read_car(const fb::Car& in) {
    std::vector<Wheel> wheels;
    for (const fb::Wheel* w : *in.wheels()) {
        wheels.push_back({read(&w->position()), w->steers(), w->drives()});
    }
    return {std::move(wheels),
            in.wheel_radius(),
            in.suspension_travel(),
            in.suspension_frequency(),
            in.suspension_damping(),
            in.grip(),
            in.acceleration(),
            in.braking(),
            in.boost(),
            in.max_speed(),
            in.turn_radius()};
}

std::optional<ControllerDef> read_kind(const fb::Controller& in) {
    if (const auto* d = in.kind_as_Direct()) {
        return DirectDef{d->max_force(), d->max_torque(), d->max_impulse(),
                         d->max_angular_impulse()};
    }
    if (const auto* s = in.kind_as_Ship()) {
        return ShipDef{read(s->max_force()), read(s->max_torque()), read(s->max_spin()),
                       s->max_speed(),       s->response(),         s->stabiliser()};
    }
    if (const auto* c = in.kind_as_Character()) {
        return CharacterDef{
            c->speed(),      c->run_speed(),   c->acceleration(), c->air_acceleration(),
            c->turn_speed(), c->jump_height(), c->step_height(),  c->max_slope(),
            c->max_push()};
    }
    if (const auto* car = in.kind_as_Car()) return read_car(*car);
    return std::nullopt;
}

template <class Table>
Offset<fb::Controller> as_controller(Builder& out, Offset<Table> kind) {
    return fb::CreateController(out, fb::ControllerKindTraits<Table>::enum_value, kind.Union());
}

}  // namespace

Offset<fb::Controller> write(Builder& out, const ControllerDef& def) {
    return std::visit([&](const auto& kind) { return as_controller(out, write_kind(out, kind)); },
                      def);
}

std::optional<ControllerDef> read(const fb::Controller* in) {
    const std::optional<ControllerDef> def = in ? read_kind(*in) : std::nullopt;
    return def && validate(*def) ? def : std::nullopt;
}

}  // namespace fulcrum::wire
