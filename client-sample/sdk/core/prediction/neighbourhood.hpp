#pragma once

#include <map>
#include <vector>

#include <fulcrum/control/input.hpp>
#include <fulcrum/scripted/data.hpp>
#include <fulcrum/wire/neighbours.hpp>

namespace fulcrum::client {

/// All that one snapshot says of the bodies to simulate.
struct Neighbourhood {
    struct Member {
        std::uint32_t index = 0;
        std::optional<wire::Neighbour> told;  ///< Empty if its state did not fit.
        bool is_own = false;                  ///< It came at full precision, as the shape has it.
        std::optional<BodyState> exact;       ///< With the principal pose.
        bool undrawn = false;
        Input input{};
        std::vector<float> memory;  ///< Its controller's; empty if that was not told.
        std::vector<wire::SteadyForce> forces;
    };

    /// That of an own body.
    struct Script {
        std::uint32_t index = 0;
        scripted::Memory memory;
        std::uint32_t spawns_left = 0;  ///< As on the wire.
    };

    std::uint64_t tick = 0;
    std::uint16_t last_push = 0;
    bool is_blind = false;  ///< As on the wire.
    Vec3 gravity{};
    std::vector<Member> members;  ///< By index.
    std::vector<RadialImpulse> blasts;
    std::vector<Script> scripts;
};

/// Keeps the newest neighbourhood, and the states of sleepers, which later snapshots only refer to.
class NeighbourhoodReader {
public:
    /// False if it is not valid. `tick` is the snapshot's.
    bool receive(const fb::Snapshot& snapshot, std::uint64_t tick);
    /// Null unless there is a newer one than last time. It lasts until the next `receive`.
    [[nodiscard]] const Neighbourhood* take();

private:
    struct Sleeper {
        std::uint64_t tick = 0;
        wire::Neighbour told;
        bool is_own = false;
        Input input{};  ///< A sleeper may be holding a crouch.
    };

    static bool read(const fb::Snapshot& snapshot, Neighbourhood& out);
    /// Gives the newest's waiting members their states, unless it has been taken already.
    void add_states(Neighbourhood more);
    void note_sleepers(const Neighbourhood& neighbourhood);

    std::optional<Neighbourhood> newest_;
    bool is_fresh_ = false;
    std::map<std::uint32_t, Sleeper> sleepers_;
};

}  // namespace fulcrum::client
