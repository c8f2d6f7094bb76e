#pragma once

#include <map>

#include "client-sample/sdk/core/input/drawn_frame.hpp"
#include "client-sample/sdk/core/prediction/simulation.hpp"
#include "client-sample/sdk/core/replica/replica.hpp"

namespace fulcrum::client {

/// Decides where predicted bodies are drawn. Nothing here feeds back into the simulation.
///
/// A body's predicted pose is some ticks ahead of its interpolated one. It is handed from one to
/// the other by a weight, slowly enough that it only seems to hurry or to dawdle.
class PredictedView {
public:
    struct Frame {
        double elapsed = 0;   ///< s since the last frame
        double lead = 0;      ///< s from the interpolated time to the predicted
        double share = 0;     ///< How far to draw the bodies from `before` to where they are.
        bool trusted = true;  ///< If not, every body is eased out.
        bool paused = false;  ///< The room is, so every body is drawn where the server has it.
    };

    /// `smoothing` is in s, as in `PredictionDef`. `precision` is that of snapshots, in m.
    PredictedView(Replica& replica, double smoothing, double precision)
        : replica_(replica), smoothing_(smoothing), precision_(precision) {}

    /// Hides the difference between two versions of the present, to let it fade.
    void absorb(const Simulation& stale, const Simulation& fresh);
    /// `latest` has the server's last word on the bodies of `present`, but for those spawned since.
    void draw(const Simulation& present, const Simulation& latest, const Frame& frame,
              const ViewTime& view);

    /// For a body that has no interpolated past to be eased in from.
    void show_at_once(BodyId id) { shown_[id].progress = 1; }
    void rename(BodyId from, BodyId to);

    /// Whether the body is drawn from the simulation, wholly or in part.
    [[nodiscard]] bool shows(BodyId id) const { return shown_.contains(id); }
    [[nodiscard]] std::uint32_t predicted_count() const { return predicted_count_; }
    [[nodiscard]] const std::vector<DrawnFrame::Predicted>& drawn_ahead() const {
        return drawn_ahead_;
    }

private:
    struct Shown {
        double progress = 0;  ///< From 0, interpolated, to 1, predicted.
        Vec3 turn_ahead{};    ///< From the interpolated rotation to the predicted, as last drawn.
        DVec3 shift{};        ///< What is left of its corrections, as is the next.
        Vec3 turn{};
    };

    /// False if the two poses are too alike to tell apart.
    bool hand_over(Shown& shown, bool wanted, const Pose& interpolated, const Pose& predicted,
                   const Frame& frame) const;

    Replica& replica_;
    double smoothing_;
    double precision_;
    double share_ = 0;  ///< Of the last frame.
    std::map<BodyId, Shown> shown_;
    std::uint32_t predicted_count_ = 0;
    std::vector<DrawnFrame::Predicted> drawn_ahead_;
};

}  // namespace fulcrum::client
