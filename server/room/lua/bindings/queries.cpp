// What a script can ask of its room.
#include <utility>

#include <fulcrum/physics/shape_traits.hpp>
#include <fulcrum/room/match.hpp>
#include <fulcrum/room/player_view.hpp>
#include <fulcrum/scene/definitions.hpp>

#include "room/lua/bindings/bindings.hpp"

namespace fulcrum::lua {
namespace {

struct Query {
    explicit Query(const StackValue& table) {
        constexpr auto keys = model::spelt("ignore", "mask", "sensors", "rotation", "seen_by");
        const Options options(table, keys);
        if (const StackValue ignore = options["ignore"]; ignore.given()) read_ignored(ignore);
        if (const StackValue mask = options["mask"]; mask.given()) layers = mask.layers();
        if (const StackValue flag = options["sensors"]; flag.given()) sensors = flag.boolean();
        if (const StackValue turn = options["rotation"]; turn.given()) rotation = turn.rotation();
        if (const StackValue player = options["seen_by"]; player.given()) {
            const Room& room = room_of(table.lua);
            charge(table.lua, 500 + 4 * std::int64_t{room.world().stats().awake_bodies});
            view.emplace(room, as_player(player).id);
        }
    }

    void read_ignored(const StackValue& bodies) {
        lua_State* lua = bodies.lua;
        const auto add = [&](int index) {
            charge(lua, 4);
            const Handle handle = StackValue{lua, index, bodies.name}.handle(Handle::Kind::body);
            ignored.push_back({handle.index, handle.generation});
        };
        if (!lua_istable(lua, bodies.index)) return add(bodies.index);
        bodies.for_each_item("a body, or a list of bodies", add);
    }

    [[nodiscard]] QueryFilter filter() const { return {layers, ignored, sensors}; }

    std::vector<BodyId> ignored;
    std::uint32_t layers = QueryFilter{}.mask;
    bool sensors = false;
    Quat rotation{};
    std::optional<PlayerView> view;
};

// The world finds nothing with a number or a shape that it cannot use, which would hide the
// mistake.

DVec3 finite(const StackValue& vector) {
    const DVec3 given = vector.point();
    if (!is_finite(narrow(given))) fail(vector.lua, std::string(vector.name) + " must be finite");
    return given;
}

Shape probe(lua_State* lua) {
    const StackValue given{lua, 1, "the shape"};
    if (lua_istable(lua, 1)) {
        Shape shape = parse_table(given, [](std::string_view json) { return parse_shape(json); });
        if (!physics::is_solid(shape)) fail(lua, "a query takes no plane, mesh or height field");
        return shape;
    }
    if (lua_type(lua, 1) != LUA_TNUMBER) given.refuse("a radius, or a table");
    const Sphere sphere{given.number()};
    or_fail(lua, validate(sphere));
    return sphere;
}

/// Where the spot that was hit has got to since.
DVec3 point_now(const World& world, const PlayerView& view, const Hit& hit) {
    const Pose then = view.pose(hit.body).value();
    const BodyState now = world.state(hit.body).value();
    const Vec3 local = unrotate(then.rotation, narrow(hit.point - then.position));
    return now.position + widen(rotate(now.rotation, local));
}

/// `cast` is given the world, or a player's view of it.
template <class Cast>
int push_hit(lua_State* lua, const Query& query, Vec3 translation, const Cast& cast) {
    const World& world = room_of(lua).world();
    const std::optional<Hit> hit = query.view ? cast(*query.view) : cast(world);
    if (!hit) return push_nil(lua);
    lua_createtable(lua, 0, 11);
    set_field(lua, "body", hit->body);
    set_field(lua, "point", hit->point);
    if (query.view) set_field(lua, "point_now", point_now(world, *query.view, *hit));
    set_field(lua, "normal", hit->normal);
    set_field(lua, "fraction", hit->fraction);
    set_field(lua, "distance", hit->fraction * length(translation));
    set_surface(lua, *hit);
    return 1;
}

int cast_ray(lua_State* lua) {
    const Ray ray{finite({lua, 1, "the origin"}), narrow(finite({lua, 2, "the translation"}))};
    const Query query({lua, 3, "the options"});
    return push_hit(lua, query, ray.translation,
                    [&](const auto& world) { return world.cast_ray(ray, query.filter()); });
}

int cast_shape(lua_State* lua) {
    ShapeCast cast{
        probe(lua), {finite({lua, 2, "the origin"})}, narrow(finite({lua, 3, "the translation"}))};
    const Query query({lua, 4, "the options"});
    cast.start.rotation = query.rotation;
    return push_hit(lua, query, cast.translation,
                    [&](const auto& world) { return world.cast_shape(cast, query.filter()); });
}

int overlap(lua_State* lua) {
    const Shape shape = probe(lua);
    const DVec3 position = finite({lua, 2, "the position"});
    const Query query({lua, 3, "the options"});
    const auto search = [&](const auto& world) {
        return world.overlap(shape, {position, query.rotation}, query.filter());
    };
    const std::vector<BodyId> found =
        query.view ? search(*query.view) : search(room_of(lua).world());
    charge(lua, 20 * std::ssize(found));
    return push(lua, found);
}

int gravity_at(lua_State* lua) {
    return push(lua, room_of(lua).world().gravity_at(finite({lua, 1, "the point"})));
}

int fluid_at(lua_State* lua) {
    return push_fluid(lua, room_of(lua).world().fluid_at(finite({lua, 1, "the point"})));
}

std::string prefix(lua_State* lua) {
    const StackValue text{lua, 1, "the prefix"};
    return text.given() ? text.text() : std::string();
}

int bodies(lua_State* lua) {
    const Room& room = room_of(lua);
    const std::string start = prefix(lua);
    std::vector<BodyId> found = room.world().bodies();
    charge(lua, std::ssize(found));
    std::erase_if(found, [&](BodyId id) { return !room.body(id)->name.starts_with(start); });
    return push(lua, found);
}

int players(lua_State* lua) {
    std::vector<Handle> found;
    for (const auto& [id, player] : room_of(lua).players()) {
        if (player.identity.plays()) found.push_back(player_handle(id));
    }
    return push(lua, found);
}

int player(lua_State* lua) {
    const lua_Integer id = luaL_checkinteger(lua, 1);
    const Player* found =
        std::in_range<PlayerId>(id) ? room_of(lua).player(static_cast<PlayerId>(id)) : nullptr;
    return push(lua, player_handle(found ? found->id : no_player));
}

int markers(lua_State* lua) {
    const std::string start = prefix(lua);
    lua_newtable(lua);
    for (lua_Integer place = 0; const Marker* found : room_of(lua).markers()) {
        const Marker& marker = *found;
        charge(lua, 1);
        if (!marker.name.starts_with(start)) continue;
        lua_createtable(lua, 0, 4);
        set_field(lua, "name", marker.name);
        set_field(lua, "position", marker.pose.position);
        set_field(lua, "rotation", marker.pose.rotation);
        marker.extras.empty() ? lua_newtable(lua) : void(push_json(lua, marker.extras));
        lua_setfield(lua, -2, "extras");
        lua_rawseti(lua, -2, ++place);
    }
    return 1;
}

int spawn_points(lua_State* lua) {
    return push(lua, fulcrum::spawn_points(room_of(lua)));
}

std::string name(lua_State* lua) {
    return StackValue{lua, 1, "the name"}.text();
}

constexpr auto functions = std::to_array<Function>({
    {"body", [](lua_State* lua) { return push(lua, room_of(lua).find_body(name(lua))); }, 10, 1},
    {"joint", [](lua_State* lua) { return push(lua, room_of(lua).find_joint(name(lua))); }, 10, 1},
    {"bodies", bodies, 4, 1},
    {"player", player, 4, 1},
    {"players", players, 4, 0},
    {"markers", markers, 4, 1},
    {"spawn_points", spawn_points, 4, 0},
    {"cast_ray", cast_ray, 150, 3},
    {"cast_shape", cast_shape, 500, 4},
    {"overlap", overlap, 300, 3},
    {"gravity_at", gravity_at, 50, 1},
    {"fluid_at", fluid_at, 100, 1},
});

}  // namespace

void set_spot(lua_State* lua, std::uint32_t child, std::string_view part, std::string_view material,
              std::string_view suffix) {
    const auto key = [&](const char* start) { return std::string(start).append(suffix); };
    set_field(lua, key("child").c_str(), child + 1);
    if (!part.empty()) set_field(lua, key("part").c_str(), part);
    if (!material.empty()) set_field(lua, key("material").c_str(), material);
}

int push_fluid(lua_State* lua, const std::optional<FluidSample>& fluid) {
    return fluid ? push_fluid(lua, *fluid, fluid->zone) : push_nil(lua);
}

std::span<const Function> query_functions() {
    return functions;
}

}  // namespace fulcrum::lua
