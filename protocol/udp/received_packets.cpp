#include <fulcrum/protocol/udp/received_packets.hpp>

#include <fulcrum/protocol/udp/datagrams.hpp>

namespace fulcrum::protocol {
namespace {

constexpr std::chrono::microseconds delay_unit{100};
constexpr std::uint16_t unknown_delay = 0xffff;
constexpr std::size_t ack_header_size = 6;

}  // namespace

Ack Ack::read(ByteReader& reader) {
    Ack ack{.newest = reader.read<std::uint16_t>()};
    if (const auto units = reader.read<std::uint16_t>(); units != unknown_delay) {
        ack.delay = units * delay_unit;
    }
    ack.earlier = reader.take(reader.read<std::uint8_t>());
    return ack;
}

bool Ack::covers(std::uint64_t behind) const {
    if (behind == 0) return true;
    const std::uint64_t bit = behind - 1;
    return bit / 8 < earlier.size() && (earlier[bit / 8] & (1U << (bit % 8))) != 0;
}

bool ReceivedPackets::is_new(std::uint64_t number) const {
    return number >= expected_ || (expected_ - number <= window && !arrived_[number % window]);
}

void ReceivedPackets::record(Instant arrived, std::uint64_t number, bool wants_ack) {
    if (number >= expected_) {
        const std::uint64_t skipped = std::min<std::uint64_t>(number - expected_, window);
        for (std::uint64_t i = 1; i <= skipped; ++i) arrived_[(number - i) % window] = false;
        expected_ = number + 1;
        newest_arrival_ = arrived;
    }
    arrived_[number % window] = true;
    if (!wants_ack) return;
    if (!waiting_since_) waiting_since_ = arrived;
    ++waiting_;
    oldest_.back() = std::min(oldest_.back(), number);
}

bool ReceivedPackets::ack_is_due(Instant now, Duration patience) const {
    return waiting_since_ && (now - *waiting_since_ >= patience || waiting_ >= max_waiting);
}

void ReceivedPackets::write_ack(Instant now, ByteWriter& writer, std::size_t min_size,
                                std::size_t max_size) {
    const std::uint64_t newest = expected_ - 1;
    const std::uint64_t reach =
        std::min<std::uint64_t>(newest - std::min(newest, std::ranges::min(oldest_)), window - 8);
    const std::size_t size = std::clamp<std::size_t>((reach + 7) / 8, min_size - ack_header_size,
                                                     max_size - ack_header_size);
    const auto units = std::max(now - newest_arrival_, Duration{}) / delay_unit;

    writer.write(static_cast<std::uint8_t>(FrameType::ack));
    writer.write(static_cast<std::uint16_t>(newest));
    writer.write(static_cast<std::uint16_t>(std::min<std::int64_t>(units, unknown_delay)));
    writer.write(static_cast<std::uint8_t>(size));
    for (std::uint64_t first = 1; first <= size * 8; first += 8) {
        unsigned byte = 0;
        for (unsigned bit = 0; bit < 8 && first + bit <= newest; ++bit) {
            byte |= static_cast<unsigned>(arrived_[(newest - first - bit) % window]) << bit;
        }
        writer.write(static_cast<std::uint8_t>(byte));
    }

    waiting_since_.reset();
    waiting_ = 0;
    std::shift_left(oldest_.begin(), oldest_.end(), 1);
    oldest_.back() = UINT64_MAX;
}

}  // namespace fulcrum::protocol
