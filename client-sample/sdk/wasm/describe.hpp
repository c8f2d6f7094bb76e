// The core's values, in the forms that the TypeScript SDK's `types.ts` gives them.
#pragma once

#include <fulcrum/client/types.hpp>

#include "client-sample/sdk/wasm/value_writer.hpp"

namespace fulcrum::fb {
struct DebugData;
}

namespace fulcrum::web {

void describe(ValueWriter& out, Vec3 vector);
void describe(ValueWriter& out, const DVec3& vector);
void describe(ValueWriter& out, Quat rotation);
/// One that names nothing is `undefined`.
void describe(ValueWriter& out, BodyId id);
void describe(ValueWriter& out, const Properties& properties);
void describe(ValueWriter& out, const RoomInfo& room);
void describe(ValueWriter& out, const RoomEvent& event);
void describe(ValueWriter& out, const PredictionStats& stats);

/// All that `Body` has, but for its shape and what a frame's table gives.
void describe(ValueWriter& out, const ClientBody& body);
void describe(ValueWriter& out, const Ride& ride);
void describe(ValueWriter& out, const ControllerDef& controller);
void describe(ValueWriter& out, const SharedModel& model);
void describe(ValueWriter& out, ModelPart part);
void describe(ValueWriter& out, const Wheel& wheel);
void describe(ValueWriter& out, const Fluid& fluid);
void describe(ValueWriter& out, const GravityZone& zone);
void describe(ValueWriter& out, const Wind& wind);
void describe(ValueWriter& out, const Shape& shape);
void describe(ValueWriter& out, const Collider& collider);

void describe(ValueWriter& out, const fb::DebugData& data);

/// As in "maxForce".
std::string camel_case(std::string_view name);

/// An object with the `type` and the fields of its table, and then with more keys and values.
template <class T, class... More>
void describe_fields(ValueWriter& out, const T& value, const More&... more) {
    constexpr std::string_view type = model::fields<T>.name;
    out.begin(ValueWriter::Tag::object, 1 + model::row_count<T> + sizeof...(More) / 2);
    out.put("type");
    out.put(camel_case(type));
    model::for_each_field<T>([&]<class Row>(const Row& row) {
        out.put(camel_case(row.name));
        if constexpr (std::is_enum_v<typename Row::Type>) {
            out.put(model::word_of(value.*row.member));
        } else if constexpr (Row::is(model::json_text)) {
            out.put(Json{value.*row.member});
        } else {
            out.put(value.*row.member);
        }
    });
    (out.put(more), ...);
}

}  // namespace fulcrum::web
