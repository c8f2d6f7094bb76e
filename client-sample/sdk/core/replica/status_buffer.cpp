#include "client-sample/sdk/core/replica/status_buffer.hpp"

#include <algorithm>

#include <fulcrum/control/car.hpp>
#include <fulcrum/wire/statuses.hpp>

namespace fulcrum::client {

void StatusBuffer::add(std::uint64_t tick, ControlStatus status) {
    constexpr std::size_t max_waiting = 8;
    if (waiting_.size() == max_waiting) show_next();
    waiting_.emplace_back(tick, std::move(status));
}

void StatusBuffer::show_next() {
    from_ = std::move(shown_.wheels);
    eased_from_ = waiting_.front().first;
    shown_ = std::move(waiting_.front().second);
    waiting_.erase(waiting_.begin());
    to_.clear();
    if (from_.size() == shown_.wheels.size()) to_ = shown_.wheels;
}

void StatusBuffer::advance(const ViewTime& view) {
    while (!waiting_.empty() && static_cast<double>(waiting_.front().first) <= view.now)
        show_next();
    const double periods =
        (view.now - static_cast<double>(eased_from_)) * wire::status_rate / view.tick_rate;
    const auto left = static_cast<float>(1 - std::clamp(periods, 0.0, 1.0));
    for (std::size_t i = 0; i < to_.size(); ++i) {
        for (const auto member : {&WheelState::spin, &WheelState::steering, &WheelState::travel}) {
            shown_.wheels[i].*member = to_[i].*member + (from_[i].*member - to_[i].*member) * left;
        }
    }
    if (left == 0) to_.clear();
}

std::size_t StatusBuffer::footprint() const {
    constexpr std::size_t wheels = CarDef::max_wheels * sizeof(WheelState);
    return sizeof(*this) + 3 * wheels + waiting_.capacity() * (sizeof(waiting_[0]) + wheels);
}

}  // namespace fulcrum::client
