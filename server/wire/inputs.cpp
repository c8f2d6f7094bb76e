#include <fulcrum/wire/inputs.hpp>

#include <algorithm>

#include "wire/view_claim.hpp"

namespace fulcrum::wire {
namespace {

Offset<flatbuffers::Vector<std::uint32_t>> write_predicted(Builder& out, const InputBatch& batch) {
    const std::vector<std::uint32_t> list = quantise_predicted(batch);
    return list.empty() ? 0 : out.CreateVector(list);
}

void read_predicted(const fb::Inputs& in, InputBatch& batch) {
    batch.predicted.clear();
    const std::uint32_t count = in.predicted() ? in.predicted()->size() : 0;
    for (std::uint32_t i = 0; i < std::min(count, max_predicted); ++i) {
        batch.predicted.push_back(predicted_body_of(in.predicted()->Get(i), batch.view_lag));
    }
}

Offset<fb::Push> write_push(Builder& out, const ScheduledPush& scheduled) {
    const Push& push = scheduled.push;
    return fb::CreatePush(out, scheduled.number, wrap_tick(scheduled.tick), field(push.vector),
                          push.torque, static_cast<fb::ForceMode>(push.mode),
                          static_cast<fb::Frame>(push.frame),
                          Field(write(push.point.value_or(DVec3{})), push.point.has_value()),
                          optional_field(scheduled.body), scheduled.ticks);
}

Push read_push(const fb::Push& in) {
    Push push{.vector = read(in.vector()),
              .mode = static_cast<ForceMode>(in.mode()),
              .frame = static_cast<Frame>(in.frame()),
              .torque = in.torque()};
    if (in.point()) push.point = read(in.point());
    return push;
}

}  // namespace

Offset<fb::Held> write(Builder& out, const InputChange& change) {
    const Input& input = change.input;
    const auto& a = input.axes;
    const Aim aim = input.aim.value_or(Aim{}).bounded();
    return fb::CreateHeld(out, wrap_tick(change.tick),
                          Field(fb::Axes(a[0], a[1], a[2], a[3], a[4], a[5]), a != Input{}.axes),
                          input.buttons, optional_field(input.force), optional_field(input.torque),
                          static_cast<fb::Frame>(input.frame), optional_field(change.body),
                          Field(fb::Aim(aim.yaw, aim.pitch), input.aim.has_value()));
}

Input read(const fb::Held& in) {
    Input input{.buttons = in.buttons(),
                .force = read(in.force()),
                .torque = read(in.torque()),
                .frame = static_cast<Frame>(in.frame())};
    if (const fb::Axes* a = in.axes()) {
        input.axes = {a->x(), a->y(), a->z(), a->pitch(), a->yaw(), a->roll()};
    }
    if (const fb::Aim* aim = in.aim()) input.aim = Aim{aim->yaw(), aim->pitch()}.bounded();
    return input;
}

Offset<fb::Inputs> write(Builder& out, const InputBatch& batch, SnapshotAcks acks) {
    std::vector<Offset<fb::Held>> held;
    std::vector<Offset<fb::Push>> pushes;
    for (const InputChange& change : batch.held) held.push_back(write(out, change));
    for (const ScheduledPush& push : batch.pushes) pushes.push_back(write_push(out, push));
    return fb::CreateInputs(out, batch.number, wrap_tick(batch.tick), acks.newest, acks.bits,
                            optional_list(out, held), optional_list(out, pushes),
                            quantise_view_lag(batch.view_lag), write_predicted(out, batch));
}

bool read(const fb::Inputs& in, std::uint64_t tick, InputBatch& batch) {
    bool valid = true;
    batch.number = in.number();
    batch.tick = unwrap_tick(in.tick(), tick);
    batch.view_lag = view_lag_of(in.view_lag());
    read_predicted(in, batch);
    batch.held.clear();
    batch.pushes.clear();
    for_each(in.held(), [&](const fb::Held& held) {
        valid = valid && held.frame() <= fb::Frame::MAX;
        batch.held.push_back({unwrap_tick(held.tick(), tick), read(held.body()), read(held)});
    });
    for_each(in.pushes(), [&](const fb::Push& push) {
        valid = valid && push.frame() <= fb::Frame::MAX && push.mode() <= fb::ForceMode::MAX;
        batch.pushes.push_back({push.number(), unwrap_tick(push.tick(), tick), push.ticks(),
                                read(push.body()), read_push(push)});
    });
    return valid;
}

}  // namespace fulcrum::wire
