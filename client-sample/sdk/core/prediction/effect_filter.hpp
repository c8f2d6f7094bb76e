#pragma once

#include <span>
#include <vector>

#include "client-sample/sdk/core/replica/event_queue.hpp"

namespace fulcrum::client {

struct RaisedEffect {
    std::uint64_t tick = 0;  ///< The step that starts from this tick.
    ScriptEffect effect;
};

/// Lets each effect of the player's scripts reach the game once, from whichever has it first: the
/// prediction, one of its replays, or the server. A correction may move an effect by some ticks, so
/// each is paired with the nearest one of its name that the game has had, and none is paired twice.
class EffectFilter {
public:
    EffectFilter(EventQueue& events, float tick_rate);

    /// `predicted` are all that are raised from the tick `confirmed` on, as things now stand.
    void deliver(std::span<const RaisedEffect> predicted, std::uint64_t confirmed);
    /// A snapshot shows that the server has raised it too, so no later one is this one, moved.
    void confirm(const RaisedEffect& raised);
    /// For one that the server has sent. False if the game has had it.
    bool is_news(const ScriptEffect& effect, std::uint64_t tick);

private:
    struct Delivered {
        BodyId body{};
        std::string name;
        std::uint64_t tick = 0;
        bool told = false;    ///< The server has sent it, so its tick is final.
        bool paired = false;  ///< With one of those that `deliver` has in hand.
        bool confirmed = false;

        [[nodiscard]] bool is(const RaisedEffect& raised) const {
            return tick == raised.tick && body == raised.effect.body && name == raised.effect.name;
        }
    };

    /// Among those that are neither told nor paired. Null if none is near.
    Delivered* nearest(const ScriptEffect& effect, std::uint64_t tick, bool or_confirmed);
    void remember(Delivered effect);

    EventQueue& events_;
    std::uint64_t most_shift_;  ///< Ticks
    std::uint64_t patience_;    ///< Ticks for which the server's word is awaited.
    std::vector<Delivered> delivered_;
};

}  // namespace fulcrum::client
