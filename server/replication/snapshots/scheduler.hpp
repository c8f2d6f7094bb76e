#pragma once

#include <optional>
#include <span>
#include <vector>

#include "replication/snapshots/pending_states.hpp"

namespace fulcrum::replication {

/// Chooses the bodies for one client's snapshot, when not all fit.
///
/// Each body has a rank, and goes every 2^n snapshots, where n is its rank plus one figure for the
/// whole client that makes the total fit. A page's turns fall on the same ticks for every client.
/// So clients that rank a body alike hold the same baselines of it and share its code, and a page's
/// choice takes a few operations on words.
///
/// A client whose budget is too small even for the longest periods has little to share. Its turns
/// then pass only as fast as their bodies are sent.
class Scheduler {
public:
    struct Choice {
        PendingStates::Page* page = nullptr;
        BodyMask bodies = 0;
    };
    /// In bodies.
    struct Capacity {
        float now = 0;
        float sustained = 0;  ///< For each snapshot.
    };

    Scheduler(const Ledger& ledger, const Interest& interest);

    /// Fills `chosen` with what is due, in the order to send it. `turn` counts snapshots, alike for
    /// all clients. What is not sent stays due.
    void choose(PendingStates& states, std::uint32_t turn, Capacity capacity,
                std::vector<Choice>& chosen);
    /// The first body that did not fit, which goes first next time so that none starves.
    void resume_at(std::uint32_t index) { resume_at_ = index; }

private:
    void take_turn(std::span<PendingStates::Page> pages, std::uint32_t turn, Capacity capacity);
    /// Marks what is due, when not all fit.
    void advance(std::span<PendingStates::Page> pages, std::uint32_t turn, Capacity capacity);
    void list_due(std::span<PendingStates::Page> pages, std::vector<Choice>& chosen);
    void rank(PendingStates::Page& page) const;

    const Ledger& ledger_;
    const Interest& interest_;
    bool is_thinning_ = false;
    float capacity_ = 0;  ///< Bodies a turn, as of late.
    std::uint32_t last_turn_ = 0;
    std::optional<std::uint32_t> own_turn_;  ///< While the client counts turns for itself.
    std::uint32_t resume_at_ = 0;
};

}  // namespace fulcrum::replication
