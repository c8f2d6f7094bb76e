#include "client-sample/sdk/wasm/frame_table.hpp"

namespace fulcrum::web {

FrameTable::Row FrameTable::row_of(const ClientBody& body, PlayerId player) {
    const BodyState& latest = body.latest;
    // A renderer may place a static body only when it is told of it, so that one is never eased.
    const auto [at, turn] =
        body.type == BodyType::static_ ? Pose{latest.position, latest.rotation} : body.pose;
    // Without prediction, the newest word on the player's own body is exact, and the most use.
    const bool is_reported = body.owner == player && !body.predicted;
    const Vec3 velocity = is_reported ? latest.velocity : body.velocity;
    const Vec3 spin = is_reported ? latest.angular_velocity : body.angular_velocity;
    // clang-format off
    return {static_cast<double>(body.id.index), static_cast<double>(body.id.generation),
            static_cast<double>(body.asleep), static_cast<double>(body.predicted),
            at.x, at.y, at.z,
            turn.x, turn.y, turn.z, turn.w,
            velocity.x, velocity.y, velocity.z,
            spin.x, spin.y, spin.z,
            latest.position.x, latest.position.y, latest.position.z,
            latest.rotation.x, latest.rotation.y, latest.rotation.z, latest.rotation.w,
            static_cast<double>(body.status.flags() + 16 * body.status.wheels.size())};
    // clang-format on
}

void FrameTable::add(const ClientBody& body, PlayerId player) {
    const Row row = row_of(body, player);
    numbers_.insert(numbers_.end(), row.begin(), row.end());
    ++numbers_[0];
    for (const auto& [contact, spin, steering, travel] : body.status.wheels) {
        wheels_.insert(wheels_.end(), {static_cast<double>(contact), spin, steering, travel});
    }
}

const double* FrameTable::finish() {
    numbers_.insert(numbers_.end(), wheels_.begin(), wheels_.end());
    wheels_.clear();
    return numbers_.data();
}

}  // namespace fulcrum::web
