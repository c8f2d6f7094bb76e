// A body, as a controller script sees it.
#include <algorithm>
#include <tuple>

#include <fulcrum/base/text.hpp>
#include <fulcrum/scripted/lua_data.hpp>

#include "scripted/call.hpp"

namespace fulcrum::scripted {
namespace {

constexpr std::size_t max_effect_name = 64;

BodyId this_body(lua_State* lua) {
    return as_body_id({lua, 1, "self (write body:method(), with a colon)"});
}

BodyState state_of(lua_State* lua) {
    return surroundings_of(lua).world().state(local_id(lua, this_body(lua))).value();
}

BodyDef def_of(lua_State* lua) {
    return surroundings_of(lua).world().body_def(local_id(lua, this_body(lua))).value();
}

/// For what only the script's own body has.
Call& own_call(lua_State* lua, const char* member) {
    Call& call = call_of(lua);
    if (this_body(lua) != call.tick.body) {
        fail(lua, std::string(member) + " is only for the body that the script controls");
    }
    return call;
}

void check(lua_State* lua, const Status& status) {
    if (!status) fail(lua, status.error().message());
}

int push_name(lua_State* lua) {
    const std::string_view name = surroundings_of(lua).name_of(this_body(lua));
    return name.empty() ? lua::push_nil(lua) : push(lua, name);
}

template <unsigned Bit>
int push_status(lua_State* lua) {
    return push(lua, (own_call(lua, "a controller's status").memory.status >> Bit & 1) != 0);
}

int push_gravity(lua_State* lua) {
    return push(lua, surroundings_of(lua).world().gravity_on(local_id(lua, this_body(lua))));
}

int push_immersion(lua_State* lua) {
    const BodyDef body = def_of(lua);
    if (const auto* compound = std::get_if<Compound>(&body.shape))
        lua::charge(lua, 200 * std::ssize(compound->children()));
    return push_fluid(lua, surroundings_of(lua).world().fluid_on(local_id(lua, this_body(lua))));
}

int push_params(lua_State* lua) {
    const ByteView params = own_call(lua, "params").tick.params;
    std::optional<Bytes>& cached = ControllerSandbox::of(lua).params;
    if (!cached || !std::ranges::equal(*cached, params)) {
        push_table(lua, params);
        lua::freeze(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &cached);
        cached.emplace(params.begin(), params.end());
    }
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &cached);
    return 1;
}

int add_push(lua_State* lua, Push given) {
    const BodyId body = this_body(lua);
    given.vector = narrow(finite_point({lua, 2, given.torque ? "the torque" : "the force"}));
    if (const StackValue table{lua, 3, "the options"}; table.given()) {
        const lua::Options options(table, model::spelt("mode", "frame", "point"));
        if (const StackValue mode = options["mode"]; mode.given()) {
            given.mode = static_cast<ForceMode>(mode.word(model::words<ForceMode>));
        }
        if (const StackValue frame = options["frame"]; frame.given()) {
            given.frame = static_cast<Frame>(frame.word(model::words<Frame>));
        }
        if (const StackValue point = options["point"]; point.given()) {
            if (given.torque) fail(lua, "a torque acts at no point; use add_force");
            given.point = finite_point(point);
        }
    }
    // Whatever a ray hits can be pushed back, with no need to ask whether it is the level.
    Surroundings& surroundings = surroundings_of(lua);
    const BodyId local = surroundings.local_id(body);
    if (local == BodyId{}) return 0;
    if (body != call_of(lua).tick.body &&
        surroundings.world().body_def(local).value().type != BodyType::dynamic) {
        return 0;
    }
    check(lua, surroundings.push(body, given));
    return 0;
}

std::optional<Vec3> optional_vector(const StackValue& value) {
    return value.given() ? std::optional(narrow(finite_point(value))) : std::nullopt;
}

int set_velocity(lua_State* lua) {
    const Call& call = own_call(lua, "set_velocity");
    const std::optional<Vec3> linear = optional_vector({lua, 2, "the velocity"});
    const std::optional<Vec3> angular = optional_vector({lua, 3, "the angular velocity"});
    if (!linear && !angular) fail(lua, "set_velocity needs a velocity or an angular velocity");
    check(lua, call.tick.surroundings.set_velocity(linear, angular));
    return 0;
}

/// False if a script cannot give a setting of this type.
template <class T>
bool read_setting(const StackValue& value, T& out) {
    if constexpr (std::is_same_v<T, float>) {
        out = value.number();
    } else if constexpr (std::is_same_v<T, bool>) {
        out = value.boolean();
    } else if constexpr (std::is_same_v<T, Vec3>) {
        const bool is_one = lua_type(value.lua, value.index) == LUA_TNUMBER;
        out = is_one ? Vec3{1, 1, 1} * value.number() : value.vector();
    } else if constexpr (std::is_enum_v<T>) {
        out = static_cast<T>(value.word(model::words<T>));
    } else {
        return false;
    }
    return true;
}

template <class Def>
ControllerDef with_settings(lua_State* lua, Def def) {
    for (lua_pushnil(lua); lua_next(lua, 2) != 0; lua_pop(lua, 1)) {
        const std::string_view key = lua_type(lua, -2) == LUA_TSTRING ? lua::view(lua, -2) : "";
        bool taken = false;
        model::for_each_field<Def>([&](const auto& row) {
            if (row.name != key) return;
            taken = read_setting({lua, lua_gettop(lua), row.name.data()}, def.*row.member);
        });
        if (taken) continue;
        std::vector<std::string_view> names;
        model::for_each_field<Def>([&](const auto& row) { names.push_back(row.name); });
        std::erase(names, key);
        fail(lua, "a " + std::string(model::fields<Def>.name) + " has no setting " +
                      in_quotes(key) + " that a script can change" + did_you_mean(key, names));
    }
    return def;
}

int drive(lua_State* lua) {
    Call& call = own_call(lua, "drive");
    const std::optional<BuiltInDef>& base = call.tick.base;
    if (!base) fail(lua, R"(drive needs a "base" in the controller, as in {"type": "character"})");
    if (call.has_driven) fail(lua, "drive may be called only once in a tick");
    std::optional<ControllerDef> settings;
    if (const StackValue changes{lua, 2, "the settings"}; changes.given()) {
        if (!lua_istable(lua, 2)) changes.refuse("a table");
        settings = std::visit([lua](const auto& def) { return with_settings(lua, def); }, *base);
        check(lua, validate(*settings));
    }
    check(lua, call.drive(call.input, settings ? &*settings : nullptr));
    return 0;
}

void refuse_if_too_many(lua_State* lua, std::ptrdiff_t earlier, const char* what) {
    if (earlier < max_events_per_call) return;
    fail(lua, "a tick may have at most " + std::to_string(max_events_per_call) + ' ' + what);
}

int spawn(lua_State* lua) {
    constexpr auto keys = model::spelt("position", "rotation", "velocity", "angular_velocity",
                                       "lifetime", "remove_on_contact");
    constexpr float longest_life = 1e6;  // s
    Call& call = own_call(lua, "spawn");
    refuse_if_too_many(lua, std::ssize(call.spawns), "spawns");
    SpawnRequest request{StackValue{lua, 2, "the prefab"}.text()};
    const lua::Options options({lua, 3, "the options"}, keys);
    request.pose.position = finite_point(options["position"]);
    if (const StackValue turn = options["rotation"]; turn.given()) {
        request.pose.rotation = turn.rotation();
    }
    request.velocity = optional_vector(options["velocity"]).value_or(Vec3{});
    request.angular_velocity = optional_vector(options["angular_velocity"]).value_or(Vec3{});
    if (const StackValue life = options["lifetime"]; life.given()) {
        const float seconds = life.number();
        if (!(seconds > 0 && seconds <= longest_life))
            fail(lua, "lifetime must be over 0, and at most 1e6 s");
        const double ticks = double{seconds} * call.tick.surroundings.world().def().tick_rate;
        request.last_tick =
            call.tick.number + static_cast<std::uint64_t>(std::max(ticks - 0.5, 0.0));
    }
    if (const StackValue flag = options["remove_on_contact"]; flag.given()) {
        request.remove_on_contact = flag.boolean();
    }
    check(lua, call.tick.surroundings.check_prefab(request.prefab));
    call.spawns.push_back(std::move(request));
    return 0;
}

int raise_effect(lua_State* lua) {
    Call& call = own_call(lua, "effect");
    refuse_if_too_many(lua, std::ssize(call.effects), "effects");
    const StackValue given{lua, 2, "the effect's name"};
    const std::string name = given.text();
    if (name.empty() || name.size() > max_effect_name || !is_utf8(name)) {
        given.refuse("from 1 to " + std::to_string(max_effect_name) + " bytes of UTF-8");
    }
    call.effects.emplace_back(name, to_data({lua, 3, "the effect's data"}, max_state_bytes));
    return 0;
}

int push_contacts(lua_State* lua) {
    const Surroundings& surroundings = surroundings_of(lua);
    std::vector<ContactPoint> points;
    surroundings.world().contacts(local_id(lua, this_body(lua)), points);
    lua::charge(lua, 40 * std::ssize(points));
    // The engine also keeps points that are about to touch.
    constexpr float touching = 0.005f;  // m
    std::erase_if(points,
                  [](const ContactPoint& p) { return p.separation > touching && p.force == 0; });
    for (ContactPoint& point : points) point.b = surroundings.server_id(point.b);
    // Each world has its own order.
    std::ranges::sort(points, {}, [](const ContactPoint& p) {
        return std::tuple(p.b, p.point.x, p.point.y, p.point.z, p.normal.x, p.normal.y, p.normal.z);
    });
    lua_createtable(lua, static_cast<int>(points.size()), 0);
    for (lua_Integer place = 0; const ContactPoint& point : points) {
        lua_createtable(lua, 0, 3);
        set_field(lua, "body", point.b);
        set_field(lua, "point", point.point);
        set_field(lua, "normal", point.normal);
        lua_rawseti(lua, -2, ++place);
    }
    return 1;
}

constexpr auto body_fields = std::to_array<Function>({
    {"exists",
     [](lua_State* lua) { return push(lua, surroundings_of(lua).exists(this_body(lua))); }},
    {"id", [](lua_State* lua) { return push(lua, this_body(lua).index); }},
    {"name", push_name},
    {"type", [](lua_State* lua) { return push(lua, model::word_of(def_of(lua).type)); }, 10},
    {"mass", [](lua_State* lua) { return push(lua, def_of(lua).mass); }, 10},
    {"position", [](lua_State* lua) { return push(lua, state_of(lua).position); }, 10},
    {"rotation", [](lua_State* lua) { return push(lua, state_of(lua).rotation); }, 10},
    {"velocity", [](lua_State* lua) { return push(lua, state_of(lua).velocity); }, 10},
    {"angular_velocity", [](lua_State* lua) { return push(lua, state_of(lua).angular_velocity); },
     10},
    {"gravity", push_gravity, 50},
    {"grounded", push_status<0>},
    {"crouching", push_status<1>},
    {"swimming", push_status<2>},
    {"stunned", push_status<3>},
    {"params", push_params},
});

constexpr auto body_methods = std::to_array<Function>({
    {"add_force", [](lua_State* lua) { return add_push(lua, {}); }, 30, 3},
    {"add_torque", [](lua_State* lua) { return add_push(lua, {.torque = true}); }, 30, 3},
    {"add_impulse", [](lua_State* lua) { return add_push(lua, {.mode = ForceMode::impulse}); }, 30,
     3},
    {"set_velocity", set_velocity, 30, 3},
    {"drive", drive, 200, 2},
    {"spawn", spawn, 500, 3},
    {"effect", raise_effect, 100, 3},
    {"contacts", push_contacts, 30, 1},
    {"immersion", push_immersion, 200, 1},
});

}  // namespace

const Class body_class{"a body", body_fields, body_methods};

BodyId as_body_id(const StackValue& value) {
    const lua::Handle handle = value.handle(lua::Handle::Kind::body);
    return {handle.index, handle.generation};
}

BodyId local_id(lua_State* lua, BodyId body) {
    Call& call = call_of(lua);
    const BodyId local = call.tick.surroundings.local_id(body);
    if (local != BodyId{}) return local;
    call.lacked_body = call.tick.surroundings.exists(body);
    fail(lua, "body " + std::to_string(body.index) + " is gone; ask `exists` of one in `state`");
}

DVec3 finite_point(const StackValue& vector) {
    const DVec3 given = vector.point();
    if (!is_finite(narrow(given))) fail(vector.lua, std::string(vector.name) + " must be finite");
    return given;
}

}  // namespace fulcrum::scripted
