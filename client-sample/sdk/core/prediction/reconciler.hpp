#pragma once

#include "client-sample/sdk/core/prediction/briefing.hpp"
#include "client-sample/sdk/core/prediction/predicted_view.hpp"
#include "client-sample/sdk/core/prediction/scenery.hpp"
#include "client-sample/sdk/core/prediction/slots.hpp"

namespace fulcrum::client {

/// Makes a simulation agree with a briefing for the same tick. What agrees already is left alone,
/// and so keeps the contacts and the solver's forces, which no snapshot carries.
class Reconciler {
public:
    Reconciler(const Blueprints& blueprints, const Replica& replica, const PredictedView& view)
        : blueprints_(blueprints), replica_(replica), view_(view), scenery_(blueprints, replica) {}

    /// Whether the simulation will now go on differently. `lead` is as for `Scenery::update`.
    bool apply(const Briefing& briefing, float lead, Simulation& simulation);
    [[nodiscard]] bool has_scenery() const { return scenery_.is_complete(); }

private:
    struct Told {
        const Briefing::Member* member = nullptr;
        BodyId id{};
    };

    void list(const Briefing& briefing, Simulation& simulation);
    void dismiss(Simulation& simulation);
    /// Null if the world refuses it.
    Actor* cast(const Told& told, Simulation& simulation);
    void instruct(const Briefing::Member& member, Actor& actor);
    void place(const Briefing::Member& member, Actor& actor, World& world);
    void put_sleepers_to_sleep(Simulation& simulation);
    /// Notes whether that changed anything.
    template <class T>
    void set(T& held, const T& told);

    const Blueprints& blueprints_;
    const Replica& replica_;
    const PredictedView& view_;
    Scenery scenery_;
    Slots slots_;
    std::vector<Told> told_;
    bool changed_ = false;
};

}  // namespace fulcrum::client
