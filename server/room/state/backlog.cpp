#include "room/state/backlog.hpp"

#include "room/limits.hpp"

namespace fulcrum::room {
namespace {

std::size_t weight_of(const CustomMessage& message) {
    return message.name.size() + message.data.size() + message_overhead;
}

}  // namespace

bool Inbox::push(CustomMessage message) {
    if (bytes_ + weight_of(message) > max_waiting_message_bytes) return false;
    bytes_ += weight_of(message);
    messages_.push_back(std::move(message));
    return true;
}

CustomMessage Inbox::pop() {
    CustomMessage message = std::move(messages_.front());
    messages_.pop_front();
    bytes_ -= weight_of(message);
    return message;
}

}  // namespace fulcrum::room
