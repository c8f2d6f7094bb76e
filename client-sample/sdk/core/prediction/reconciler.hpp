#pragma once

#include "client-sample/sdk/core/prediction/joint_copies.hpp"
#include "client-sample/sdk/core/prediction/neighbourhood.hpp"
#include "client-sample/sdk/core/prediction/predicted_view.hpp"
#include "client-sample/sdk/core/prediction/slot_allocator.hpp"

namespace fulcrum::client {

/// Makes a simulation agree with a neighbourhood for the same tick. What agrees already is left
/// alone, and so keeps the contacts and the solver's forces, which no snapshot carries.
class Reconciler {
public:
    Reconciler(const DefinitionStore& definitions, const Replica& replica,
               const PredictedView& view)
        : definitions_(definitions),
          replica_(replica),
          view_(view),
          statics_(definitions, replica),
          joints_(definitions, statics_) {}

    /// Whether the simulation will now go on differently. `lead` is as for `StaticBodies::update`.
    bool apply(const Neighbourhood& neighbourhood, float lead, Simulation& simulation);
    [[nodiscard]] bool has_static_bodies() const { return statics_.is_complete(); }
    [[nodiscard]] const StaticBodies& statics() const { return statics_; }

private:
    struct Received {
        const Neighbourhood::Member* member = nullptr;
        BodyId id{};
    };

    void mark_listed(const Neighbourhood& neighbourhood, Simulation& simulation);
    void remove_unlisted(Simulation& simulation);
    /// Null if the world refuses it.
    SimulatedBody* create(const Received& told, Simulation& simulation);
    void set_controls(const Neighbourhood::Member& member, SimulatedBody& simulated, World& world);
    void set_state(const Neighbourhood::Member& member, SimulatedBody& simulated, World& world);
    void set_substeps(const Neighbourhood::Member& member, const SimulatedBody& simulated,
                      World& world);
    void note_arrivals(const Neighbourhood& neighbourhood, Simulation& simulation);
    void put_sleepers_to_sleep(Simulation& simulation);
    /// Notes whether that changed anything.
    template <class T>
    void set(T& held, const T& told);

    const DefinitionStore& definitions_;
    const Replica& replica_;
    const PredictedView& view_;
    StaticBodies statics_;
    JointCopies joints_;
    SlotAllocator slots_;
    std::vector<Received> received_;
    bool changed_ = false;
};

}  // namespace fulcrum::client
