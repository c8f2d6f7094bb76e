// A character becomes the first body of a ragdoll, so whatever refers to it goes on doing so.
#include <algorithm>
#include <string>

#include <fulcrum/model/ragdoll.hpp>
#include <fulcrum/scene/placing.hpp>

#include "room/assemblies/consequences.hpp"
#include "room/assemblies/free_place.hpp"
#include "room/scripts/scripts.hpp"
#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

/// Where the prefab's origin goes, for its lowest point to be at the character's feet. It leans
/// about its middle.
Pose leaning_origin(const Assembly& prefab, const BodyDef& character, Quat lean) {
    double lowest = INFINITY, middle = 0;
    for (const SceneBody& part : prefab.bodies) {
        const BodyDef def = scene::placed(part.def, {{}, lean});
        lowest = std::min(lowest, def.position.y + shape_bounds(def.shape, def.rotation).min.y);
        middle += part.def.position.y / static_cast<double>(prefab.bodies.size());
    }
    const Vec3 sway = rotate(lean, Vec3{0, static_cast<float>(middle), 0});
    return scene::transformed(
        {character.position, character.rotation},
        {{-sway.x, shape_bounds(character.shape).min.y - lowest, -sway.z}, lean});
}

/// Upright, unless that puts a part in or beyond a wall, as the roof over one who crouches.
/// `inside` is a point that the character has filled.
Pose origin_for(const World& world, BodyId body, const Assembly& prefab, const BodyDef& character,
                const DVec3& inside) {
    const auto parts_cut_off = [&](const Pose& origin) {
        return std::ranges::count_if(prefab.bodies, [&](const SceneBody& part) {
            const DVec3 place = scene::placed(part.def, origin).position;
            const Ray way{inside, narrow(place - inside)};
            return world.cast_ray(way, {character.filter.mask, {&body, 1}}).has_value();
        });
    };
    Pose best = leaning_origin(prefab, character, {});
    auto fewest = parts_cut_off(best);
    for (const float tilt : {pi / 4, pi / 2}) {
        for (int way = 0; way < 8 && fewest > 0; ++way) {
            const Quat turn = from_axis_angle({0, 1, 0}, static_cast<float>(way) * pi / 4);
            const Pose origin = leaning_origin(prefab, character,
                                               from_axis_angle(rotate(turn, Vec3{-1, 0, 0}), tilt));
            if (const auto count = parts_cut_off(origin); count < fewest) {
                best = origin;
                fewest = count;
            }
        }
    }
    return best;
}

/// Of its shape's bounds.
DVec3 middle_of(const BodyDef& body) {
    const Aabb bounds = shape_bounds(body.shape);
    return body.position + widen(rotate(body.rotation, (bounds.min + bounds.max) * 0.5f));
}

/// It moves as that part of the character did.
BodyDef part_of_character(const BodyDef& part, const Pose& origin, const BodyDef& character) {
    BodyDef def = scene::placed(part, origin);
    def.velocity = character.velocity +
                   cross(character.angular_velocity, narrow(def.position - character.position));
    def.angular_velocity = character.angular_velocity;
    def.filter = character.filter;
    def.gravity_scale = character.gravity_scale;
    def.contact_events = def.contact_events || character.contact_events;
    return def;
}

/// The limbs of a character that is hidden must not give it away.
void hide_alike(Room& room, BodyId limb, BodyId character) {
    const std::shared_ptr<const VisibilityRules> rules = room.visibility_rules(character);
    if (!rules) return;
    for (const auto& [audience, visibility] : rules->rules) {
        (void)room.set_visibility(limb, visibility, audience);
    }
    if (const PlayerId owner = room.body(character)->owner; owner != no_player) {
        (void)room.set_visibility(limb, Visibility::always, owner);
    }
}

/// The viewer takes a body's colour from either key.
void colour_alike(Room& room, BodyId limb, BodyId character) {
    for (const char* key : {"colour", "color"}) {
        if (const std::string* value = find_in(room.properties(character), key)) {
            (void)room.apply(command::SetProperty{limb, key, *value});
        }
    }
}

/// On failure, `ids` has what was made.
Status build_ragdoll(Room& room, const Assembly& prefab, const BodyDef& character,
                     const Pose& origin, Spawned& ids) {
    const BodyId body = ids.bodies.front();
    BodyDef first = part_of_character(prefab.bodies.front().def, origin, character);
    first.important = character.important;
    Result<Made> made = room.apply(command::Redefine{body, first});
    if (!made) return made.error();
    for (SceneBody limb : std::span(prefab.bodies).subspan(1)) {
        limb.name.clear();
        limb.def = part_of_character(limb.def, origin, character);
        limb.always_relevant = room.body(body)->always_relevant;
        if (limb.extras.empty()) limb.extras = room.body(body)->extras;
        made = room.apply(command::Spawn{std::move(limb)});
        if (!made) return made.error();
        ids.bodies.push_back(made->body);
        hide_alike(room, made->body, body);
        colour_alike(room, made->body, body);
        (void)room.apply(command::SetProperty{made->body, "limb_of", std::to_string(body.index)});
    }
    for (const SceneJoint& joint : prefab.joints) {
        const Result<JointDef> def = scene::placed(joint, room.world(), ids, origin);
        made = def ? room.apply(command::AddJoint{def.value()}) : def.error();
        if (!made) return made.error();
        ids.joints.push_back(made->joint);
    }
    return {};
}

Status restore_character(Room& room, const Spawned& ids, const SceneBody& character) {
    for (const BodyId limb : std::span(ids.bodies).subspan(1)) {
        if (room.body(limb)) (void)room.apply(command::Remove{limb});
    }
    for (const JointId joint : ids.joints) {
        if (room.world().joint_def(joint)) (void)room.apply(command::RemoveJoint{joint});
    }
    const BodyId body = ids.bodies.front();
    // One that it was given meanwhile would otherwise give the ragdoll's traits back.
    if (room.control(body)) (void)room.apply(command::SetController{body});
    Result<Made> done = room.apply(command::Redefine{body, character.def});
    if (done && character.controller) {
        done = room.apply(command::SetController{body, character.controller});
    }
    resume_script(Access::state(room), body);
    return done ? Status() : done.error();
}

const Instance* ragdoll_of(const Room& room, BodyId body) {
    const Instance* instance = find_in(Access::state(room).assemblies.instances, body);
    return instance && instance->character && room.body(body) ? instance : nullptr;
}

}  // namespace

Status become_ragdoll(Room& room, BodyId body, std::string_view prefab) {
    const Assemblies& all = Access::state(room).assemblies;
    if (!room.body(body)) return Error{"body", "does not exist"};
    if (is_ragdolled(room, body)) return Error{"body", "is a ragdoll already"};
    if (all.instance_of(body)) return Error{"body", "is part of a prefab with several bodies"};
    const Rider* rider = find_in(all.riders, body);
    if ((rider ? rider->type : room.world().body_def(body).value().type) != BodyType::dynamic) {
        return Error{"body", "must be dynamic"};
    }
    const Result<const Assembly*> named = find_prefab(room.scene(), prefab);
    if (!named) return named.error();
    if (named.value()->bodies.empty()) return Error{"prefab", "has no body"};

    throw_off(room, body);
    // Taken before the controller goes, since one who crouches then stands.
    const DVec3 inside = middle_of(room.world().body_def(body).value());
    SceneBody character;
    if (const Control* control = room.control(body)) {
        character.controller = control->controller.def();
        suspend_script(Access::state(room), body);
        (void)room.apply(command::SetController{body});
    }
    character.def = room.world().body_def(body).value();
    character.def.asleep = false;
    const Aabb bounds = shape_bounds(character.def.shape);
    const Assembly fitted = room.scene().prefabs.contains(prefab)
                                ? *named.value()
                                : humanoid_ragdoll(bounds.max.y - bounds.min.y, character.def.mass);
    const Pose origin = origin_for(room.world(), body, fitted, character.def, inside);
    Spawned ids{{body}};
    if (Status built = build_ragdoll(room, fitted, character.def, origin, ids); !built) {
        (void)restore_character(room, ids, character);
        return built;
    }
    add_instance(room, {std::string(prefab), std::move(ids), std::move(character)});
    return {};
}

bool is_ragdolled(const Room& room, BodyId body) {
    return ragdoll_of(room, body) != nullptr;
}

SharedModel model_of(const Room& room, BodyId body) {
    const Instance* ragdoll = ragdoll_of(room, body);
    if (!ragdoll) return room.body(body)->model;
    const std::vector<SceneBody>& parts = prefab_of(room, *ragdoll).bodies;
    return parts.empty() ? nullptr : with_url(parts.front().model, room.scene());
}

Result<bool> get_up(Room& room, BodyId body) {
    const Instance* ragdoll = ragdoll_of(room, body);
    if (!ragdoll || !ragdoll->character) {
        return Error{"", "only a body that has become a ragdoll can get up"};
    }
    const BodyDef& def = ragdoll->character->def;
    const BodyState now = room.world().state(body).value();
    const std::optional<Pose> place = PlaceSearch{.world = room.world(),
                                                  .shape = def.shape,
                                                  .mask = def.filter.mask,
                                                  .from = {now.position, now.rotation},
                                                  .passing = ragdoll->ids.bodies}
                                          .nearest();
    if (!place) return false;
    const Status done = stand_at(room, body, *place);
    return done ? Result<bool>(true) : done.error();
}

Status stand_at(Room& room, BodyId body, const Pose& pose) {
    const Instance* ragdoll = ragdoll_of(room, body);
    if (!ragdoll || !ragdoll->character) return {};
    const Spawned ids = ragdoll->ids;
    SceneBody character = *ragdoll->character;
    character.def.position = pose.position;
    character.def.rotation = pose.rotation;
    character.def.velocity = room.world().state(body).value().velocity;
    character.def.angular_velocity = {};
    if (const Result<BodyId> tried = World().create_body(character.def); !tried) {
        return tried.error();
    }
    for (const BodyId part : ids.bodies) Access::state(room).assemblies.leave_instance(part);
    return restore_character(room, ids, character);
}

}  // namespace fulcrum::room
