#pragma once

#include <span>
#include <vector>

#include "replication/interest/interest.hpp"
#include "replication/limits.hpp"
#include "replication/prediction/mechanics.hpp"

namespace fulcrum::replication {

/// The most bytes that a neighbour's state takes. `control` is null if it has no controller.
std::size_t state_size(const Control* control);

/// Chooses the bodies that one client predicts besides its own.
///
/// A prediction goes wrong where a body in it meets one that is not. So the search spreads from the
/// player's bodies along joints and coming collisions, the soonest first: to what they will hit, to
/// what that will hit or be hit by, and so on. Where that outruns the client's count, some more
/// are simulated but not drawn, so that the errors at the edge fall on those. Whatever bears or
/// holds a chosen body, and is not chosen itself, is added as pinned, lest a bridge fall for want
/// of its next plank.
class NeighbourSearch {
public:
    struct Choice {
        BodyId body{};
        bool pinned = false;
        bool drawn = false;
    };
    struct Bounds {
        std::size_t bodies = 0;  ///< To be drawn.
        std::size_t undrawn = 0;
        float bytes = 0;   ///< For each round.
        float lead = 0;    ///< s from the client's interpolated view to its present
        float period = 0;  ///< s until the next search
    };

    NeighbourSearch(const Ledger& ledger, const Mechanics& mechanics, const Interest& interest);

    /// Most important first. It lasts until the next call.
    std::span<const Choice> choose(std::span<const BodyId> own, const Bounds& bounds);

    /// Whether that found one of `own` touching an obstacle that is hidden from the client.
    [[nodiscard]] bool touches_hidden() const { return touches_hidden_; }

private:
    /// A body's bounding sphere, taken to keep its velocity.
    struct Sphere {
        DVec3 centre{};
        Vec3 velocity{};
        float radius = 0;
    };
    struct Candidate {
        float rank = 0;  ///< s, roughly; the least goes first
        BodyId body{};
        float time = 0;  ///< s until it comes into play
        Vec3 push{};     ///< The velocity of what meets it then.
    };

    [[nodiscard]] bool may_be_neighbour(BodyId body) const;
    [[nodiscard]] Sphere sphere_of(BodyId body) const;
    [[nodiscard]] float favour_of(BodyId body) const;
    void offer(const Candidate& candidate);
    void offer_joined(const Candidate& from, float rank);
    void offer_scripted(BodyId own, std::size_t most);
    void offer_near_player(BodyId own);
    void add_distant_movers(const Sphere& player, float horizon);
    void offer_in_path(const Candidate& from);
    void find_supports(BodyId body);
    /// False if it does not fit, with all that it needs.
    bool take(BodyId body, bool drawn, float& bytes);
    [[nodiscard]] float cost_of(BodyId body) const;

    const Ledger& ledger_;
    const Mechanics& mechanics_;
    const Interest& interest_;
    std::span<const BodyId> own_;
    bool touches_hidden_ = false;
    float lead_ = 0;
    float window_ = 0;  ///< s ahead that the client simulates on the strength of this search
    /// m round the player's path in which it looks. It shrinks in a crowd, and so bounds the cost.
    float margin_ = neighbour_distance;
    std::size_t next_mover_ = 0;  ///< Where the walk through the room's moving bodies goes on.
    std::vector<Choice> chosen_;
    std::vector<std::uint32_t> taken_;  ///< The indices of those that are not pinned.
    std::vector<BodyId> previous_;      ///< Those that the last search had drawn, sorted.
    std::vector<Candidate> queue_;      ///< A heap, in which a body may be more than once.
    std::vector<BodyId> found_;
    std::vector<ContactPoint> contacts_;
    std::vector<BodyId> zones_;
};

}  // namespace fulcrum::replication
