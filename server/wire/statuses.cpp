#include <fulcrum/wire/statuses.hpp>

#include <algorithm>
#include <cmath>

#include <fulcrum/control/car.hpp>

namespace fulcrum::wire {
namespace {

constexpr unsigned has_wheels = 16, continues = 128, in_contact = 128;
constexpr float most_steps = 127;
// The ranges of a wheel's numbers at a scale of 0. Each step of the scale doubles them.
constexpr float least_travel_range = 1.0f / 16, least_spin_range = 16;  // m and rad/s
constexpr float steering_range = pi / 2;
constexpr unsigned max_scale = 15;

float range_at(float least, unsigned scale) {
    return least * static_cast<float>(1U << scale);
}

unsigned scale_for(const std::vector<WheelState>& wheels, float WheelState::* member, float least) {
    unsigned scale = 0;
    for (const WheelState& wheel : wheels) {
        while (scale < max_scale && std::abs(wheel.*member) > range_at(least, scale)) ++scale;
    }
    return scale;
}

std::uint8_t steps_of(float value, float range) {
    const float share = std::isnan(value) ? 0 : std::clamp(value / range, -1.0f, 1.0f);
    return static_cast<std::uint8_t>(std::lround(share * most_steps));
}

float from_steps(unsigned steps, float range) {
    return static_cast<float>(static_cast<std::int8_t>(steps)) * range / most_steps;
}

}  // namespace

void append_status(Bytes& out, std::uint32_t index, const ControlStatus& status) {
    const auto put = [&](auto byte) { out.push_back(static_cast<std::uint8_t>(byte)); };
    for (; index >= continues; index /= continues) put(index | continues);
    put(index);
    put(status.flags() | (status.wheels.empty() ? 0 : has_wheels));
    if (status.wheels.empty()) return;

    const unsigned travel = scale_for(status.wheels, &WheelState::travel, least_travel_range);
    const unsigned spin = scale_for(status.wheels, &WheelState::spin, least_spin_range);
    put(status.wheels.size());
    put(travel | spin << 4);
    for (const WheelState& wheel : status.wheels) {
        put(steps_of(std::max(wheel.travel, 0.0f), range_at(least_travel_range, travel)) |
            (wheel.contact ? in_contact : 0));
        put(steps_of(wheel.spin, range_at(least_spin_range, spin)));
        put(steps_of(wheel.steering, steering_range));
    }
}

std::optional<StatusRecord> read_status(ByteReader& in) {
    const auto next = [&]() -> unsigned { return in.read<std::uint8_t>(); };
    StatusRecord record;
    for (unsigned shift = 0, byte = continues; byte >= continues; shift += 7) {
        if (shift >= 32) return std::nullopt;
        byte = next();
        record.index |= (byte % continues) << shift;
    }
    const unsigned flags = next();
    record.status = {(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0, (flags & 8) != 0};
    if ((flags & has_wheels) != 0) {
        const unsigned count = next(), scales = next();
        if (count > CarDef::max_wheels) return std::nullopt;
        record.status.wheels.resize(count);
        for (WheelState& wheel : record.status.wheels) {
            const unsigned first = next();
            wheel.contact = first >= in_contact;
            wheel.travel =
                from_steps(first % in_contact, range_at(least_travel_range, scales % 16));
            wheel.spin = from_steps(next(), range_at(least_spin_range, scales / 16));
            wheel.steering = from_steps(next(), steering_range);
        }
    }
    return in.ok() ? std::optional(std::move(record)) : std::nullopt;
}

}  // namespace fulcrum::wire
