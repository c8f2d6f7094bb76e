#include <fulcrum/json/tables.hpp>
#include <fulcrum/physics/shape_traits.hpp>
#include <fulcrum/scene/definitions.hpp>

#include "host/api/call.hpp"

namespace fulcrum::host::api {
namespace {

enum class QueryType : std::uint8_t { ray, shape, overlap };
constexpr std::array<std::string_view, 3> query_types{"ray", "shape", "overlap"};

Work push(const Call& call) {
    Fields fields(call.json());
    std::optional<Vec3> force, torque;
    Push how;
    fields.read("force", force, json::as_vector);
    fields.read("torque", torque, json::as_vector);
    json::read_fields(fields, how);
    fields.finish();
    if (!force && !torque) call.json().refuse("needs a force, a torque or both");
    if (how.point && !force) call.json().at("point").refuse("needs a force to act there");

    std::vector<Push> pushes;
    if (force) pushes.push_back({*force, how.mode, how.frame, false, how.point});
    if (torque) pushes.push_back({*torque, how.mode, how.frame, true});
    return [&call, pushes](const Visit& visit) {
        const BodyId id = body_at(visit.room, call);
        if (visit.room.world().body_def(id).value().type != BodyType::dynamic) {
            throw Failure(409, "only a dynamic body can be pushed");
        }
        for (const Push& each : pushes) or_refuse(visit.room.apply(command::Apply{id, each}));
        return no_content();
    };
}

JsonObject hit_on(const Room& room, BodyId id) {
    JsonObject hit;
    hit.add("body", id.index);
    if (const std::string& name = room.body(id)->name; !name.empty()) hit.add("name", name);
    return hit;
}

Json hits_of(const Room& room, QueryType type, const ShapeCast& cast, const QueryFilter& filter) {
    const World& world = room.world();
    if (type == QueryType::overlap) {
        return json_list(world.overlap(cast.shape, cast.start, filter),
                         [&](BodyId id) { return hit_on(room, id).json(); });
    }
    const std::optional<Hit> hit =
        type == QueryType::ray ? world.cast_ray({cast.start.position, cast.translation}, filter)
                               : world.cast_shape(cast, filter);
    if (!hit) return {"[]"};
    JsonObject nearest = hit_on(room, hit->body)
                             .add("point", hit->point)
                             .add("normal", hit->normal)
                             .add("fraction", hit->fraction)
                             .add("distance", hit->fraction * length(cast.translation))
                             .add("child", hit->child)
                             .add("friction", hit->material.friction)
                             .add("restitution", hit->material.restitution);
    if (!hit->part.empty()) nearest.add("part", hit->part);
    if (!hit->material_name.empty()) nearest.add("material", hit->material_name);
    return {'[' + nearest.json().text + ']'};
}

Work query(const Call& call) {
    Fields fields(call.json());
    const QueryType type = json::word_for<QueryType>(query_types)(fields.require("type"));
    ShapeCast cast;
    cast.start.position = json::as_point(fields.require("origin"));
    if (type != QueryType::overlap)
        cast.translation = json::as_vector(fields.require("translation"));
    if (type != QueryType::ray) {
        const Value shape = fields.require("shape");
        cast.shape = or_refuse(parse_shape(shape.dump(), call.files));
        if (!physics::is_solid(cast.shape)) shape.refuse("must be convex, or made of convex parts");
        fields.read("rotation", cast.start.rotation, json::as_rotation);
    }
    QueryFilter filter;
    fields.read("mask", filter.mask, json::as_layers);
    fields.read("sensors", filter.sensors, json::as_bool);
    const std::optional<Value> ignore = fields.find("ignore");
    fields.finish();
    return [=](const Visit& visit) {
        std::vector<BodyId> ignored;
        if (ignore) {
            ignored = json::list_of([&](Value body) { return body_in(visit.room, body); })(*ignore);
        }
        return reply(JsonObject()
                         .add("tick", visit.room.tick())
                         .add("hits", hits_of(visit.room, type, cast,
                                              {filter.mask, ignored, filter.sensors})));
    };
}

constexpr auto force_and_query_routes = std::to_array<Operation>({
    {"POST", "/bodies/{body}/forces", push},
    {"POST", "/queries", query, Awaits::nothing},
});

}  // namespace

std::span<const Operation> force_and_query_operations() {
    return force_and_query_routes;
}

}  // namespace fulcrum::host::api
