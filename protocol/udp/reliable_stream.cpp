#include <fulcrum/protocol/udp/reliable_stream.hpp>

#include <algorithm>

#include <fulcrum/protocol/udp/datagrams.hpp>

namespace fulcrum::protocol {

std::optional<StreamSender::Segment> StreamSender::next(std::size_t room) {
    if (lost_size_ > 0) {
        const auto oldest = std::ranges::find(sent_, State::lost, &Sent::state);
        if (oldest->bytes.size() > room) return {};
        oldest->state = State::in_flight;
        lost_size_ -= oldest->bytes.size();
        return Segment{static_cast<std::uint16_t>(first_number_ + (oldest - sent_.begin())),
                       oldest->bytes};
    }
    // A sliver at the end of a full datagram is not worth a place in the window.
    constexpr std::size_t min_cut = 128;
    const std::size_t size = std::min({unsent_.size(), room, max_segment_size});
    if (size == 0 || size < std::min(unsent_.size(), min_cut) || sent_.size() >= window_) return {};

    const ByteView cut = unsent_.bytes().first(size);
    sent_.push_back({Bytes(cut.begin(), cut.end())});
    unsent_.pop_bytes(size);
    unacknowledged_size_ += size;
    return Segment{static_cast<std::uint16_t>(first_number_ + sent_.size() - 1),
                   sent_.back().bytes};
}

void StreamSender::acknowledged(std::uint16_t number) {
    Sent* segment = find(number);
    if (segment == nullptr) return;
    if (segment->state == State::lost) lost_size_ -= segment->bytes.size();
    unacknowledged_size_ -= segment->bytes.size();
    *segment = {.state = State::acknowledged};
    for (; !sent_.empty() && sent_.front().state == State::acknowledged; ++first_number_) {
        sent_.pop_front();
    }
}

void StreamSender::lost(std::uint16_t number) {
    Sent* segment = find(number);
    if (segment == nullptr || segment->state != State::in_flight) return;
    segment->state = State::lost;
    lost_size_ += segment->bytes.size();
}

std::size_t StreamSender::ready() const {
    return lost_size_ + std::min(unsent_.size(), (window_ - sent_.size()) * max_segment_size);
}

StreamSender::Sent* StreamSender::find(std::uint16_t number) {
    const auto index = static_cast<std::uint16_t>(number - first_number_);
    return index < sent_.size() ? &sent_[index] : nullptr;
}

bool StreamReceiver::accept(std::uint16_t number, ByteView bytes) {
    const std::uint64_t whole = widen(number, expected_);
    if (whole >= expected_ + window_) return false;
    if (whole > expected_) early_.try_emplace(whole, bytes.begin(), bytes.end());
    if (whole != expected_) return true;

    ordered_.push_bytes(bytes);
    for (++expected_; !early_.empty() && early_.begin()->first == expected_; ++expected_) {
        ordered_.push_bytes(early_.begin()->second);
        early_.erase(early_.begin());
    }
    return true;
}

}  // namespace fulcrum::protocol
