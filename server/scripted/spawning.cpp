#include <fulcrum/model/placing.hpp>
#include <fulcrum/scripted/program.hpp>

namespace fulcrum::scripted {

BodyDef SpawnRequest::place(const BodyDef& body) const {
    BodyDef def = scene::placed(body, pose);
    def.velocity += velocity;
    def.angular_velocity += angular_velocity;
    def.contact_events = def.contact_events || remove_on_contact;
    def.tiering = Tiering::off;  // As it is on a client.
    return def;
}

}  // namespace fulcrum::scripted
