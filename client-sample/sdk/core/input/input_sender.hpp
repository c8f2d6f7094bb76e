#pragma once

#include <array>
#include <deque>

#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/wire/inputs.hpp>

#include "client-sample/sdk/core/clock/steered_clock.hpp"
#include "client-sample/sdk/core/input/drawn_frame.hpp"
#include "client-sample/sdk/core/input/input_log.hpp"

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
        InputLog* log = nullptr;  ///< If not null, it is told of all that is stamped.
        std::optional<std::uint64_t> last_buttons_tick{};  ///< As in the welcome.
    };
    void start_session(const Start& start);
    /// For a paused room: all input is for `tick`, until the clock is restarted.
    void stop_clock(std::uint64_t tick) { stopped_at_ = tick; }
    /// `server_tick` is as in `Start`.
    void restart_clock(double local, double server_tick);
    /// `tick` is that of the receipt's snapshot.
    void receive(const fb::Receipt& receipt, std::uint64_t tick, double local);
    /// Sends a batch if the clock has reached another tick. `seen` is the frame before this one,
    /// which is the one that the player has answered.
    void update(double local, const DrawnFrame& seen, wire::SnapshotAcks acks,
                protocol::Link& link);

    [[nodiscard]] std::uint64_t tick() const { return batch_.tick; }
    /// The clock, between ticks too, and the ticks from one batch to the next.
    [[nodiscard]] double time() const { return time_; }
    [[nodiscard]] double stride() const;
    /// The last tick whose input a snapshot has shown to have acted.
    [[nodiscard]] std::uint64_t applied_tick() const { return applied_tick_; }
    [[nodiscard]] int lead() const { return lead_; }

private:
    struct PendingInput {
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
        wire::SnapshotAcks acks{};
    };

    /// These stamp what is new, and give whether a batch is due.
    bool advance_clock(double local, const protocol::Link& link);
    bool hold_clock(double local);
    /// Stamps anew the presses and releases that came after that tick.
    void repeat_buttons_after(std::uint64_t tick);
    void set_clock_back(std::uint64_t shift);
    /// It replaces those from its tick on.
    void change(const InputChange& next);
    void drop_old_change();
    void stamp(std::uint64_t first_tick);
    /// Rounds the forces of an input that keeps changing. Once it stops, it is made exact.
    void round_if_streaming(PendingInput& next, std::uint64_t tick);
    void claim(const DrawnFrame& seen);
    void note_lead(int lead);
    /// Fills the batch with the changes that can still matter when it arrives.
    void choose_changes(const protocol::Link& link);
    /// Without the oldest, where the server is known to have heard of them.
    [[nodiscard]] wire::SnapshotAcks unheard(wire::SnapshotAcks acks) const;
    /// The batch with this many pushes, as a bare message or a whole one.
    ByteView write_batch(std::size_t pushes, wire::SnapshotAcks acks, const protocol::Link& link,
                         bool is_bare);
    void transmit(wire::SnapshotAcks acks, protocol::Link& link);

    SteeredClock clock_{SteeredClock::Keep::ahead, 60};
    double tick_rate_ = 60;
    std::optional<std::uint64_t> stopped_at_;
    bool has_receipt_ = false;
    int lead_ = 0;
    std::array<int, 2> longest_leads_{};  ///< Of the last run of receipts, and of this one.
    unsigned receipts_ = 0;
    std::uint32_t acknowledged_buttons_ = 0;  ///< Those before the first of `changes_`, or its own.
    wire::SnapshotAcks heard_acks_;           ///< It has had these.
    double time_ = 0;
    std::uint64_t applied_tick_ = 0;
    InputLog* log_ = nullptr;
    double last_update_ = 0;
    double frame_time_ = 0;  ///< Ticks from one update to the next, of late.

    std::uint32_t buttons_ = 0;
    std::uint32_t flipped_ =
        0;  ///< Those that have changed since they were last stamped or queued.
    std::deque<std::uint32_t>
        earlier_buttons_;              ///< States that came between two ticks, oldest first.
    bool pressed_ = false;             ///< They have changed since the last update.
    std::optional<DrawnFrame> aimed_;  ///< The frame in which they did, until a batch has said so.
    std::optional<Aim> aim_at_press_;  ///< That frame's, until it is stamped.

    std::optional<PendingInput> pending_;  ///< Set since the last batch.
    std::deque<InputChange> changes_;      ///< From the one in force at the last tick acknowledged.
    std::optional<InputChange> last_set_;  ///< As the player gave it, before any rounding.
    bool is_rounded_ = false;
    std::vector<ScheduledPush> new_pushes_;
    std::deque<ScheduledPush> pushes_;      ///< Numbered, and not yet acknowledged.
    std::size_t pushes_sent_reliably_ = 0;  ///< At the front of those.
    std::uint16_t last_push_ = 0;

    InputBatch batch_;
    std::array<Sent, 256> sent_{};  ///< By number.
    wire::Builder builder_;
    Bytes packed_;
};

}  // namespace fulcrum::client
