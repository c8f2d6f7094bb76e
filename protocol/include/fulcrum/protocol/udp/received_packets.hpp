#pragma once

#include <array>
#include <bitset>

#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/protocol/link/link.hpp>

namespace fulcrum::protocol {

/// An `ack` frame.
struct Ack {
    std::uint16_t newest = 0;
    std::optional<Duration> delay;  ///< From the arrival of `newest` until this was sent.
    ByteView earlier;               ///< Bit i, low bits first, stands for `newest - 1 - i`.

    static Ack read(ByteReader& reader);
    /// Whether the packet `behind` the newest has arrived.
    [[nodiscard]] bool covers(std::uint64_t behind) const;
};

/// Which packet numbers have arrived: the replay window, and the source of acknowledgements.
class ReceivedPackets {
public:
    static constexpr std::size_t window = 1024;
    /// With its type, and a bitmap of 32 packets. Every packet has room for one.
    static constexpr std::size_t min_ack_size = 10;

    ReceivedPackets() { oldest_.fill(UINT64_MAX); }

    /// One more than the newest number.
    [[nodiscard]] std::uint64_t expected() const { return expected_; }
    /// False for a packet that has arrived before, or is too old to tell.
    [[nodiscard]] bool is_new(std::uint64_t number) const;
    /// Only once the packet has proven authentic.
    void record(Instant arrived, std::uint64_t number, bool wants_ack);

    /// Makes the next acknowledgement due at once.
    void hurry() { waiting_ = max_waiting; }

    /// There is news that could ride on a packet that is going out anyway.
    [[nodiscard]] bool has_news() const { return waiting_since_.has_value(); }
    /// The news has waited `patience` for such a packet, or there is much of it.
    [[nodiscard]] bool ack_is_due(Instant now, Duration patience) const;
    /// Uses from `min_size` to `max_size` bytes.
    void write_ack(Instant now, ByteWriter& writer, std::size_t min_size, std::size_t max_size);

private:
    static constexpr unsigned max_waiting = 16;

    std::bitset<window> arrived_;  ///< Indexed by number, modulo the window.
    std::uint64_t expected_ = 0;
    Instant newest_arrival_{};
    std::optional<Instant> waiting_since_;
    unsigned waiting_ = 0;
    /// The oldest packet that was news in each of the last few acknowledgements. Reaching back to
    /// all of them reports every packet several times, so the loss of one report costs nothing.
    std::array<std::uint64_t, 6> oldest_{};
};

}  // namespace fulcrum::protocol
