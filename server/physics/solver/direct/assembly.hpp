// Bodies whose constraints are solved all at once, where iteration would leave them soft. An
// assembly goes through the same passes as the batches of its group, on the same velocities.
#pragma once

#include <memory>

#include "physics/solver/kernels.hpp"

namespace fulcrum::physics {

class Assembly {
public:
    /// What it asks of the next step's sub-steps.
    struct Demand {
        Index row;   ///< Of its lowest body.
        float load;  ///< m/s^2; see `GroupView::loads`.
        float rate;  ///< Hz, of sub-steps that can follow its links.
    };

    Assembly();
    Assembly(Assembly&& other) noexcept;
    Assembly& operator=(Assembly&& other) noexcept;
    ~Assembly();

    /// `shared` is whether iterated contacts act on its bodies too.
    void prepare(const GroupView& group, const AssemblyView& slots, bool shared);
    void renew(const GroupView& group);
    void bounce(const GroupView& group);
    void solve(const GroupView& group);
    void relax(const GroupView& group);
    Demand store(const GroupView& group);

    struct Parts;

private:
    std::unique_ptr<Parts> parts_;
};

}  // namespace fulcrum::physics
