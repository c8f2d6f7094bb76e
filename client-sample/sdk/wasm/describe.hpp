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
void describe(ValueWriter& out, const ControllerDef& controller);
void describe(ValueWriter& out, const Wheel& wheel);
void describe(ValueWriter& out, const Shape& shape);
void describe(ValueWriter& out, const Collider& collider);

void describe(ValueWriter& out, const fb::DebugData& data);

}  // namespace fulcrum::web
