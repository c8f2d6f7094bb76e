#include <fulcrum/scene/definitions.hpp>

#include "room/lua/bindings/arguments.hpp"
#include "room/lua/bindings/extras.hpp"

namespace fulcrum::lua {
namespace {

BodyId this_body(lua_State* lua) {
    return as_body({lua, 1, "self (write body:method(), with a colon)"});
}

BodyState state(lua_State* lua) {
    return room_of(lua).world().state(this_body(lua)).value();
}

BodyDef def(lua_State* lua) {
    return room_of(lua).world().body_def(this_body(lua)).value();
}

const BodyInfo& info(lua_State* lua) {
    return *room_of(lua).body(this_body(lua));
}

int body_exists(lua_State* lua) {
    const Handle handle = to_handle(lua, 1);
    return push(lua, room_of(lua).body({handle.index, handle.generation}) != nullptr);
}

int controller_type(lua_State* lua) {
    const Control* control = room_of(lua).control(this_body(lua));
    return control ? push(lua, control->controller.type()) : push_nil(lua);
}

int add_push(lua_State* lua, Push given) {
    lua_settop(lua, 3);
    const BodyId body = this_body(lua);
    given.vector = StackValue{lua, 2, given.torque ? "the torque" : "the force"}.vector();
    read_table({lua, 3, "the options"}, given);
    if (given.torque && given.point) fail(lua, "a torque acts at no point; use add_force");
    perform(lua, command::Apply{body, given});
    return 0;
}

int set_velocity(lua_State* lua) {
    command::SetVelocity change{this_body(lua)};
    if (const StackValue linear{lua, 2, "the velocity"}; linear.given())
        change.velocity = linear.vector();
    if (const StackValue angular{lua, 3, "the angular velocity"}; angular.given()) {
        change.angular_velocity = angular.vector();
    }
    if (!change.velocity && !change.angular_velocity)
        fail(lua, "set_velocity needs a velocity or an angular velocity");
    perform(lua, change);
    return 0;
}

Pose target(lua_State* lua) {
    const StackValue rotation{lua, 3, "the rotation"};
    return {StackValue{lua, 2, "the position"}.point(),
            rotation.given() ? rotation.rotation() : state(lua).rotation};
}

int teleport(lua_State* lua) {
    perform(lua, command::Teleport{this_body(lua), target(lua)});
    if (def(lua).type != BodyType::static_)
        perform(lua, command::SetVelocity{this_body(lua), Vec3{}, Vec3{}});
    return 0;
}

int move_to(lua_State* lua) {
    perform(lua, command::MoveKinematic{this_body(lua), target(lua)});
    return 0;
}

// NOLINTNEXTLINE(misc-no-recursion): compounds are flat.
std::int64_t mesh_triangles_in(const Shape& shape) {
    if (const auto* mesh = std::get_if<Mesh>(&shape)) return std::ssize(mesh->def().triangles);
    std::int64_t count = 0;
    if (const auto* compound = std::get_if<Compound>(&shape)) {
        for (const Collider& child : compound->children()) count += mesh_triangles_in(child.shape);
    }
    return count;
}

/// Splitting cannot be interrupted, so it is paid for first.
void charge_for_splitting(lua_State* lua, const BodyDef& before) {
    constexpr std::int64_t cost_per_triangle = 100;
    if (before.type == BodyType::dynamic || !lua_istable(lua, 2)) return;
    lua_pushliteral(lua, "type");
    const bool to_dynamic =
        lua_rawget(lua, 2) == LUA_TSTRING && std::string_view(lua_tostring(lua, -1)) == "dynamic";
    lua_pushliteral(lua, "shape");
    const bool keeps_shape = lua_rawget(lua, 2) == LUA_TNIL;
    lua_pop(lua, 2);
    if (to_dynamic && keeps_shape) charge(lua, cost_per_triangle * mesh_triangles_in(before.shape));
}

int change(lua_State* lua) {
    const BodyDef before = def(lua);
    charge_for_splitting(lua, before);
    const auto parse = [&](std::string_view json) { return parse_body_changes(json, before); };
    const BodyDef after = parse_table({lua, 2, "the changes"}, parse);
    if (after.position != before.position || after.rotation != before.rotation) {
        fail(lua, "use teleport to change a body's position or rotation");
    }
    perform(lua, command::Redefine{this_body(lua), after});
    return 0;
}

int set_owner(lua_State* lua) {
    const StackValue owner{lua, 2, "the owner"};
    const PlayerId player = owner.given() ? as_player(owner).id : no_player;
    if (player == info(lua).owner) return 0;
    // One that is spawned and handed over in the same call was made for the player.
    if (std::erase(RoomSandbox::of(lua).spawned, this_body(lua)) > 0) {
        or_fail(lua, room_to_change(lua).give(this_body(lua), player));
    } else {
        perform(lua, command::SetOwner{this_body(lua), player});
    }
    return 0;
}

Audience as_audience(const StackValue& value) {
    if (!value.given()) return {};
    if (lua_type(value.lua, value.index) == LUA_TSTRING) return utf8_text(value);
    if (to_handle(value.lua, value.index).kind != Handle::Kind::player) {
        value.refuse("a player or the name of a team");
    }
    return as_player(value).id;
}

int set_visibility(lua_State* lua) {
    const BodyId body = this_body(lua);
    std::optional<Visibility> visibility;
    if (const StackValue word{lua, 2, "the visibility"}; word.given()) {
        visibility = static_cast<Visibility>(word.word(visibility_words));
    }
    const Audience audience = as_audience({lua, 3, "the audience"});
    // A change copies the body's rules.
    if (const auto rules = room_of(lua).visibility_rules(body);
        rules && rules->find(audience) != visibility) {
        charge(lua, std::ssize(rules->rules));
    }
    or_fail(lua, room_to_change(lua).set_visibility(body, visibility, audience));
    return 0;
}

int visibility_for(lua_State* lua) {
    const Visibility visibility =
        room_of(lua).visibility(this_body(lua), as_player({lua, 2, "the player"}));
    return push(lua, visibility_words.at(static_cast<std::size_t>(visibility)));
}

int contacts(lua_State* lua) {
    std::vector<ContactPoint> points;
    room_of(lua).world().contacts(this_body(lua), points);
    charge(lua, 20 * std::ssize(points));
    // The engine also keeps points that are about to touch.
    constexpr float touching = 0.005f;  // m
    lua_newtable(lua);
    for (lua_Integer place = 0; const ContactPoint& point : points) {
        if (point.separation > touching && point.force == 0) continue;
        lua_createtable(lua, 0, 4);
        set_field(lua, "body", point.b);
        set_field(lua, "point", point.point);
        set_field(lua, "normal", point.normal);
        set_field(lua, "force", point.force);
        set_surface(lua, point);
        lua_rawseti(lua, -2, ++place);
    }
    return 1;
}

int immersion(lua_State* lua) {
    const BodyDef body = def(lua);
    if (const auto* compound = std::get_if<Compound>(&body.shape))
        charge(lua, 200 * std::ssize(compound->children()));
    return push_fluid(lua, room_of(lua).world().fluid_on(this_body(lua)));
}

template <class T>
int push_described(lua_State* lua, const T& value) {
    if constexpr (model::Optional<T>) {
        return value ? push_described(lua, *value) : push_nil(lua);
    } else if constexpr (std::is_same_v<T, std::vector<WheelState>>) {
        lua_newtable(lua);
        for (lua_Integer place = 0; const auto& item : value) {
            push_described(lua, item);
            lua_rawseti(lua, -2, ++place);
        }
        return 1;
    } else if constexpr (model::Described<T>) {
        lua_newtable(lua);
        model::for_each_field<T>([&](const auto& row) {
            push_described(lua, value.*row.member);
            lua_setfield(lua, -2, row.name.data());
        });
        return 1;
    } else if constexpr (std::is_enum_v<T>) {
        return push(lua, model::word_of(value));
    } else {
        return push(lua, value);
    }
}

template <std::size_t Index>
int push_setting(lua_State* lua) {
    return push_described(lua, def(lua).*model::row_at<BodyDef, Index>.member);
}

template <std::size_t Index>
void add_if_shown(std::vector<Function>& getters) {
    constexpr auto row = model::row_at<BodyDef, Index>;
    if constexpr (row.is(model::shown))
        getters.push_back({row.name.data(), push_setting<Index>, 10});
}

template <auto Member>
int push_status(lua_State* lua) {
    const Control* control = room_of(lua).control(this_body(lua));
    const ControlStatus none;
    return push_described(lua, (control ? control->report.status : none).*Member);
}

constexpr auto body_fields = std::to_array<Function>({
    {"exists", body_exists},
    {"id", [](lua_State* lua) { return push(lua, to_handle(lua, 1).id()); }},
    {"name", [](lua_State* lua) { return push_name(lua, info(lua).name); }},
    {"position", [](lua_State* lua) { return push(lua, state(lua).position); }, 10},
    {"rotation", [](lua_State* lua) { return push(lua, state(lua).rotation); }, 10},
    {"velocity", [](lua_State* lua) { return push(lua, state(lua).velocity); }, 10},
    {"angular_velocity", [](lua_State* lua) { return push(lua, state(lua).angular_velocity); }, 10},
    {"asleep", [](lua_State* lua) { return push(lua, state(lua).asleep); }},
    {"owner", [](lua_State* lua) { return push(lua, player_handle(info(lua).owner)); }},
    {"controller", controller_type},
    {"grounded", push_status<&ControlStatus::grounded>},
    {"crouching", push_status<&ControlStatus::crouching>},
    {"swimming", push_status<&ControlStatus::swimming>},
    {"stunned", push_status<&ControlStatus::stunned>},
    {"wheels", push_status<&ControlStatus::wheels>, 100},
    {"extras", [](lua_State* lua) { return push_extras_of(lua, this_body(lua)); }},
});

constexpr auto body_methods = std::to_array<Function>({
    {"add_force", [](lua_State* lua) { return add_push(lua, {}); }, 30, 3},
    {"add_torque", [](lua_State* lua) { return add_push(lua, {.torque = true}); }, 30, 3},
    {"add_impulse", [](lua_State* lua) { return add_push(lua, {.mode = ForceMode::impulse}); }, 30,
     3},
    {"set_velocity", set_velocity, 30, 3},
    {"teleport", teleport, 100, 3},
    {"move_to", move_to, 30, 3},
    {"change", change, 200, 2},
    {"set_owner", set_owner, 100, 2},
    {"set", [](lua_State* lua) { return set_property_from(lua, this_body(lua), 2); }, 20, 4},
    {"get", [](lua_State* lua) { return push_property(lua, this_body(lua), 2); }, 4, 3},
    {"set_visibility", set_visibility, 30, 3},
    {"visibility_for", visibility_for, 10, 2},
    {"contacts", contacts, 30, 1},
    {"immersion", immersion, 200, 1},
});

}  // namespace

Class body_class() {
    Class type{{body_fields.begin(), body_fields.end()},
               {body_methods.begin(), body_methods.end()}};
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        (add_if_shown<Index>(type.fields), ...);
    }(std::make_index_sequence<model::row_count<BodyDef>>{});
    return type;
}

}  // namespace fulcrum::lua
