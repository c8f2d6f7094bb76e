#pragma once

#include <array>
#include <deque>

#include "client-sample/sdk/cpp/core/steered_clock.hpp"
#include "protocol/link/link.hpp"
#include "wire/inputs.hpp"

namespace fulcrum::client {

/// Stamps the player's input with ticks, and repeats it until the server has it.
/// `local` is the client's own time, in ticks.
class InputSender {
public:
    /// `ticks` of 0 holds it until another is set.
    void hold(const Input& input, BodyId body, std::uint32_t ticks);
    Status push(const Push& push, std::uint32_t ticks, BodyId body);

    struct Start {
        float tick_rate = 60;
        double local = 0;
        double server_tick = 0;  ///< A guess at when a message sent now would arrive.
        std::uint16_t last_push = 0;
        bool same_seat = false;
    };
    void start_session(const Start& start);
    void receive(const fb::Receipt& receipt, double local);
    /// Sends a batch if the clock has reached another tick.
    void update(double local, double view_tick, wire::SnapshotAcks acks, protocol::Link& link);

    [[nodiscard]] std::uint64_t tick() const { return batch_.tick; }
    [[nodiscard]] int lead() const { return lead_; }

private:
    struct Wish {
        Input input{};
        BodyId body{};
        std::uint32_t ticks = 0;
    };
    struct Sent {
        std::uint16_t number = 0;
        bool unanswered = false;
        std::uint64_t tick = 0;
        double local = 0;
        bool is_current = true;  ///< The clock has not been set back since.
    };

    void set_clock_back(std::uint64_t tick);
    void stamp(std::uint64_t first_tick);
    void transmit(wire::SnapshotAcks acks, protocol::Link& link);

    SteeredClock clock_{SteeredClock::Keep::ahead, 60};
    double tick_rate_ = 60;
    bool has_receipt_ = false;
    int lead_ = 0;
    double last_update_ = 0;
    double frame_time_ = 0;  ///< Ticks from one update to the next, of late.

    // The view's tick: as last drawn, and when the buttons changed since the last batch.
    std::optional<double> drawn_, pressed_at_;
    std::uint32_t buttons_ = 0;

    std::optional<Wish> wish_;         ///< Set since the last batch.
    std::deque<InputChange> changes_;  ///< From the one in force at the last tick acknowledged.
    std::vector<ScheduledPush> new_pushes_;
    std::deque<ScheduledPush> pushes_;      ///< Numbered, and not yet acknowledged.
    std::size_t pushes_sent_reliably_ = 0;  ///< At the front of those.
    std::uint16_t last_push_ = 0;

    InputBatch batch_;
    std::array<Sent, 256> sent_{};  ///< By number.
    wire::Builder builder_;
};

}  // namespace fulcrum::client
