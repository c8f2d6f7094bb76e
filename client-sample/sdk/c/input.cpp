#include <cmath>

#include "client-sample/sdk/c/boundary.hpp"

namespace fulcrum::c {
namespace {

static_assert(FULCRUM_MODE_VELOCITY_CHANGE == static_cast<int>(ForceMode::velocity_change));
static_assert(FULCRUM_BUTTON_JUMP == button::jump && FULCRUM_BUTTON_HANDBRAKE == button::handbrake);
static_assert(FULCRUM_BUTTON_CROUCH == button::crouch);

template <class Vector>
auto read_finite(const Vector& in, const char* field) {
    require(is_finite(from_c(in)), field, "must be finite");
    return from_c(in);
}

Frame read_frame(std::uint32_t frame) {
    require(frame <= FULCRUM_FRAME_BODY, "frame", "must be a FULCRUM_FRAME_*");
    return frame == FULCRUM_FRAME_BODY ? Frame::body : Frame::world;
}

Input read_input(const FulcrumInput& in) {
    Input input{.buttons = in.buttons,
                .force = read_finite(in.force, "force"),
                .torque = read_finite(in.torque, "torque"),
                .frame = read_frame(in.frame)};
    const Vec3 move = read_finite(in.move, "move"), turn = read_finite(in.turn, "turn");
    input.set_axis(Axis::x, move.x);
    input.set_axis(Axis::y, move.y);
    input.set_axis(Axis::z, move.z);
    input.set_axis(Axis::pitch, turn.x);
    input.set_axis(Axis::yaw, turn.y);
    input.set_axis(Axis::roll, turn.z);
    require(std::isfinite(in.aim_yaw) && std::isfinite(in.aim_pitch), "aim", "must be finite");
    if (in.has_aim != 0 || in.aim_yaw != 0 || in.aim_pitch != 0) {
        input.set_aim(in.aim_yaw, in.aim_pitch);
    }
    return input;
}

Push read_push(const FulcrumPush& in) {
    require(in.kind <= FULCRUM_PUSH_TORQUE, "kind", "must be a FULCRUM_PUSH_*");
    require(in.mode <= FULCRUM_MODE_VELOCITY_CHANGE, "mode", "must be a FULCRUM_MODE_*");
    require(in.ticks <= UINT32_MAX, "ticks", "must be under 2^32");
    Push push{.vector = read_finite(in.vector, "vector"),
              .mode = static_cast<ForceMode>(in.mode),
              .frame = read_frame(in.frame),
              .torque = in.kind == FULCRUM_PUSH_TORQUE};
    if (in.kind == FULCRUM_PUSH_FORCE_AT_POINT) push.point = read_finite(in.point, "point");
    return push;
}

}  // namespace

extern "C" {

FULCRUM_API FulcrumResult fulcrum_set_input(FulcrumClient* client, const FulcrumInput* input,
                                            size_t size) {
    return guarded(client, [&](Client& self) {
        const FulcrumInput in = copy_in(input, size, "input");
        self.set_input(read_input(in), from_c(in.body));
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumResult fulcrum_push(FulcrumClient* client, const FulcrumPush* push,
                                       size_t size) {
    return guarded(client, [&](Client& self) {
        const FulcrumPush in = copy_in(push, size, "push");
        const auto ticks = static_cast<std::uint32_t>(std::max<std::uint64_t>(in.ticks, 1));
        const Status taken = self.push(read_push(in), ticks, from_c(in.body));
        if (!taken) throw Refusal{FULCRUM_ERROR_BUSY, taken.error()};
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumResult fulcrum_send(FulcrumClient* client, const char* name, const void* data,
                                       size_t data_size) {
    return guarded(client, [&](Client& self) {
        require(name != nullptr, "name", "must not be null");
        require(data != nullptr || data_size == 0, "data", "must not be null");
        const auto* bytes = static_cast<const char*>(data);
        const Status sent = self.send({name, std::string(bytes, bytes + data_size)});
        if (sent) return FULCRUM_OK;
        const bool joined = self.state() == ClientState::joined;
        throw Refusal{joined ? FULCRUM_ERROR_ARGUMENT : FULCRUM_ERROR_NOT_JOINED, sent.error()};
    });
}

FULCRUM_API FulcrumResult fulcrum_set_focus(FulcrumClient* client, const FulcrumDVec3* position) {
    return guarded(client, [&](Client& self) {
        require(position != nullptr, "position", "must not be null");
        self.set_focus(read_finite(*position, "position"));
        return FULCRUM_OK;
    });
}

}  // extern "C"
}  // namespace fulcrum::c
