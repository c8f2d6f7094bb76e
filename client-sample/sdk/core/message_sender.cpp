#include "client-sample/sdk/core/message_sender.hpp"

#include <algorithm>

#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/message.hpp>

namespace fulcrum::client {
namespace {

/// Well within what a server lets wait for one player, in its link and in its room.
constexpr std::size_t message_window = std::size_t{32} << 10;
constexpr std::size_t max_unconfirmed_bytes = std::size_t{1} << 20;

std::size_t message_bytes(const CustomMessage& message) {
    constexpr std::size_t overhead = 64;
    return message.name.size() + message.data.size() + overhead;
}

}  // namespace

Status MessageSender::send(const CustomMessage& message, protocol::Link& link) {
    if (!is_numbered_) {
        wire::Builder out;
        link.send_reliable(protocol::Stream::events, wire::finish(out, wire::write(out, message)));
        return {};
    }
    if (waiting_bytes_ + message_bytes(message) > max_unconfirmed_bytes) {
        return Error{"message",
                     "is one too many: the rules have yet to take 1 MiB of earlier ones"};
    }
    waiting_.push_back({++last_number_, message});
    waiting_bytes_ += message_bytes(message);
    transmit(link);
    return {};
}

void MessageSender::start_session(std::optional<std::uint64_t> last_taken, bool same_seat) {
    is_numbered_ = last_taken.has_value();
    if (!same_seat || !is_numbered_) abandon();
    // A server that has come back from a checkpoint may be behind, and then takes the gap.
    last_number_ = std::max(last_number_, last_taken.value_or(0));
    sent_ = sent_bytes_ = 0;
}

void MessageSender::confirm(std::uint64_t number) {
    for (; !waiting_.empty() && waiting_.front().number <= number; waiting_.pop_front()) {
        const std::size_t bytes = message_bytes(waiting_.front().message);
        waiting_bytes_ -= bytes;
        if (sent_ > 0) --sent_, sent_bytes_ -= bytes;
    }
}

void MessageSender::transmit(protocol::Link& link, bool all) {
    for (; sent_ < waiting_.size(); ++sent_) {
        const auto& [number, message] = waiting_[sent_];
        if (!all && sent_bytes_ + message_bytes(message) > message_window) return;
        sent_bytes_ += message_bytes(message);
        wire::Builder out;
        const auto numbered = fb::CreateNumberedCustom(out, number, wire::write(out, message));
        link.send_reliable(protocol::Stream::events, wire::finish(out, numbered));
    }
}

void MessageSender::abandon() {
    for (Numbered& left : waiting_) events_.push(MessageUnconfirmed{std::move(left.message)});
    waiting_.clear();
    last_number_ = waiting_bytes_ = sent_ = sent_bytes_ = 0;
}

}  // namespace fulcrum::client
