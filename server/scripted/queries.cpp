// `room`: the tick, and queries on the world. None of them finds the script's own body.
#include <algorithm>

#include "scripted/call.hpp"

namespace fulcrum::scripted {
namespace {

class Query {
public:
    explicit Query(const StackValue& table)
        : lua_(table.lua), surroundings_(surroundings_of(lua_)) {
        ignored_.push_back(local_id(lua_, call_of(lua_).tick.body));
        if (!table.given()) return;
        const lua::Options options(table, model::spelt("ignore", "mask", "sensors"));
        if (const StackValue ignore = options["ignore"]; ignore.given()) read_ignored(ignore);
        if (const StackValue mask = options["mask"]; mask.given()) layers_ = mask.layers();
        if (const StackValue flag = options["sensors"]; flag.given()) sensors_ = flag.boolean();
    }

    [[nodiscard]] const World& world() const { return surroundings_.world(); }
    [[nodiscard]] QueryFilter filter() const { return {layers_, ignored_, sensors_}; }

    [[nodiscard]] int push_hit(const std::optional<Hit>& hit, Vec3 translation) const {
        if (!hit) return lua::push_nil(lua_);
        lua_createtable(lua_, 0, 7);
        set_field(lua_, "body", surroundings_.server_id(hit->body));
        set_field(lua_, "point", hit->point);
        set_field(lua_, "normal", hit->normal);
        set_field(lua_, "fraction", hit->fraction);
        set_field(lua_, "distance", hit->fraction * length(translation));
        set_field(lua_, "friction", hit->material.friction);
        if (!hit->material_name.empty()) set_field(lua_, "material", hit->material_name);
        return 1;
    }

private:
    void read_ignored(const StackValue& bodies) {
        const auto add = [&](int index) {
            lua::charge(lua_, 4);
            ignored_.push_back(surroundings_.local_id(as_body_id({lua_, index, bodies.name})));
        };
        if (!lua_istable(lua_, bodies.index)) return add(bodies.index);
        bodies.for_each_item("a body, or a list of bodies", add);
    }

    lua_State* lua_;
    Surroundings& surroundings_;
    std::vector<BodyId> ignored_;
    std::uint32_t layers_ = QueryFilter{}.mask;
    bool sensors_ = false;
};

Sphere sphere_argument(lua_State* lua) {
    const Sphere sphere{StackValue{lua, 1, "the radius"}.number()};
    lua::or_fail(lua, validate(Shape(sphere)));
    return sphere;
}

int cast_ray(lua_State* lua) {
    const Ray ray{finite_point({lua, 1, "the origin"}),
                  narrow(finite_point({lua, 2, "the translation"}))};
    const Query query({lua, 3, "the options"});
    return query.push_hit(query.world().cast_ray(ray, query.filter()), ray.translation);
}

int cast_shape(lua_State* lua) {
    const Sphere sphere = sphere_argument(lua);
    const ShapeCast cast{sphere,
                         {finite_point({lua, 2, "the origin"})},
                         narrow(finite_point({lua, 3, "the translation"}))};
    const Query query({lua, 4, "the options"});
    return query.push_hit(query.world().cast_shape(cast, query.filter()), cast.translation);
}

int overlap(lua_State* lua) {
    const Sphere sphere = sphere_argument(lua);
    const DVec3 centre = finite_point({lua, 2, "the position"});
    const Query query({lua, 3, "the options"});
    std::vector<BodyId> found = query.world().overlap(sphere, {centre}, query.filter());
    lua::charge(lua, 20 * std::ssize(found));
    for (BodyId& body : found) body = surroundings_of(lua).server_id(body);
    std::ranges::sort(found);
    return push(lua, found);
}

int gravity_at(lua_State* lua) {
    return push(lua, surroundings_of(lua).world().gravity_at(finite_point({lua, 1, "the point"})));
}

int fluid_at(lua_State* lua) {
    return push_fluid(lua,
                      surroundings_of(lua).world().fluid_at(finite_point({lua, 1, "the point"})));
}

constexpr auto room_fields = std::to_array<Function>({
    {"tick", [](lua_State* lua) { return push(lua, call_of(lua).tick.number - 1); }},
    {"gravity",
     [](lua_State* lua) { return push(lua, surroundings_of(lua).world().def().gravity); }, 10},
});

constexpr auto room_functions = std::to_array<Function>({
    {"cast_ray", cast_ray, 150, 3},
    {"cast_shape", cast_shape, 500, 4},
    {"overlap", overlap, 300, 3},
    {"gravity_at", gravity_at, 50, 1},
    {"fluid_at", fluid_at, 100, 1},
});

}  // namespace

const Class room_class{"the room", room_fields, room_functions};

int push_fluid(lua_State* lua, const std::optional<FluidSample>& fluid) {
    if (!fluid) return lua::push_nil(lua);
    return lua::push_fluid(lua, *fluid, surroundings_of(lua).server_id(fluid->zone));
}

}  // namespace fulcrum::scripted
