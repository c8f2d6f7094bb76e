#pragma once

#include <span>
#include <vector>

#include "replication/interest/interest.hpp"
#include "replication/prediction/mechanics.hpp"

namespace fulcrum::replication {

/// The most bytes that a neighbour's state takes, with its driver.
std::size_t state_size(const Room& room, BodyId body);

/// Chooses the bodies that one client predicts besides its own: those joined to them, then those
/// that they are likeliest to meet, and then the rest of any mechanism among those. Whatever bears
/// or holds one of these and is not chosen itself is added as pinned, lest a bridge fall for want
/// of its next plank.
class NeighbourSearch {
public:
    struct Choice {
        BodyId body{};
        bool pinned = false;
    };
    struct Bounds {
        std::size_t bodies = 0;  ///< Not counting pinned ones.
        float bytes = 0;         ///< For each round.
        float horizon = 0;       ///< s for which to look ahead
    };

    NeighbourSearch(const Ledger& ledger, const Mechanics& mechanics, const Interest& interest);

    /// Most important first. It lasts until the next call.
    std::span<const Choice> choose(std::span<const BodyId> own, const Bounds& bounds);

private:
    struct Candidate {
        float remoteness = 0;  ///< m, roughly; the least goes first
        BodyId body{};
        friend auto operator<=>(const Candidate&, const Candidate&) = default;
    };

    [[nodiscard]] bool may_be_neighbour(BodyId body) const;
    void gather_joined(std::size_t most);
    void gather_near(BodyId own, float horizon);
    /// Takes up to `spare` more: the rest of what is joined to the chosen, and what touches that.
    void complete_mechanisms(std::size_t spare, float bytes);
    void find_supports(BodyId body);
    /// False if it does not fit, with all that it needs.
    bool take(BodyId body, float& bytes);
    [[nodiscard]] float cost_of(BodyId body) const;

    const Ledger& ledger_;
    const Mechanics& mechanics_;
    const Interest& interest_;
    std::span<const BodyId> own_;
    std::vector<Choice> chosen_;
    std::vector<BodyId> previous_;  ///< Those chosen last time and not pinned, sorted.
    std::vector<Candidate> candidates_;
    std::vector<BodyId> needed_;
    std::vector<ContactPoint> contacts_;
};

}  // namespace fulcrum::replication
