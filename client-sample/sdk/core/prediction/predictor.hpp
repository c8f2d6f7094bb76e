#pragma once

#include "client-sample/sdk/core/prediction/reconciler.hpp"
#include "client-sample/sdk/core/prediction/script_runner.hpp"

namespace fulcrum::client {

/// Runs the player's surroundings ahead of the server, for one session.
///
/// It keeps two simulations. `confirmed_` stays at the newest snapshot, and `present_` is what that
/// becomes under the inputs since. While snapshots agree, each takes one step a tick. When one does
/// not, the first is put right, and the second is replayed from it.
class Predictor {
public:
    /// The client's clocks, in ticks.
    struct Time {
        double local = 0;
        double input = 0;              ///< Between ticks too.
        std::uint64_t input_tick = 0;  ///< The last that has been stamped.
        double stride = 1;             ///< From one such to the next.
        bool paused = false;
    };

    Predictor(const PredictionDef& def, const RoomInfo& room, Replica& replica,
              PredictionStats& stats, EventQueue& events, scripted::Program::Clock clock);
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;

    // Call these with what the replica has accepted.
    Status receive(const fb::Update& update);
    bool receive(const fb::Snapshot& snapshot, std::uint64_t tick) {
        return neighbourhoods_.receive(snapshot, tick);
    }
    /// False for an effect of the server's that the game has had from the prediction.
    bool is_news(const ScriptEffect& effect, std::uint64_t tick) {
        return !replica_.owns(effect.body) || effects_.is_news(effect, tick);
    }
    /// Call it after the replica has been advanced, since it overrules some of its poses.
    /// It adds to `corrections`.
    void update(const Time& time, const ViewTime& view, std::vector<Correction>& corrections);

    [[nodiscard]] const std::vector<DrawnFrame::Predicted>& drawn_ahead() const {
        return view_.drawn_ahead();
    }
    [[nodiscard]] const DefinitionStore& definitions() const { return definitions_; }
    /// Of what grows with the room. The simulations have bounds of their own.
    [[nodiscard]] std::size_t footprint() const {
        return definitions_.footprint() + script_store_.footprint();
    }
    /// The caller writes in it what it sends.
    [[nodiscard]] InputLog& inputs() { return inputs_; }

private:
    /// Whether the present has to be replayed.
    bool confirm(const Neighbourhood& neighbourhood, std::uint64_t input_tick);
    void confirm_effects(const Neighbourhood& neighbourhood);
    void replay(std::uint64_t target, std::vector<Correction>& corrections);
    void list_corrections(std::vector<Correction>& corrections);

    /// Whether the present has all that it needs to be right.
    [[nodiscard]] bool is_trusted() const;
    /// Hands the game the states, spawns and effects of the player's scripts.
    void show_scripts();

    Replica& replica_;
    PredictionStats& stats_;
    float tick_rate_;
    std::uint64_t max_lead_;  ///< Ticks
    InputLog inputs_;
    DefinitionStore definitions_;
    NeighbourhoodReader neighbourhoods_;
    PredictedView view_;
    Reconciler reconciler_;
    ScriptStore script_store_;
    PredictedSpawns spawns_;
    ScriptRunner scripts_;
    EffectFilter effects_;
    Simulation confirmed_, present_;
    Simulation stale_;  ///< The present as it was before the last replay.
    std::uint32_t inputs_revision_ = 0;
    double drawn_at_ = 0;
    bool is_blind_ = false;  ///< As the newest neighbourhood has it.
};

}  // namespace fulcrum::client
