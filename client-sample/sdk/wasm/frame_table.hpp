#pragma once

#include <array>
#include <vector>

#include <fulcrum/client/types.hpp>

namespace fulcrum::web {

/// What changes from frame to frame, as numbers that the host reads where they lie: how many rows
/// there are, the view's tick, the rows, and then four numbers for each wheel of each row.
class FrameTable {
public:
    /// A body's id and generation, whether it is asleep and whether predicted, its position,
    /// rotation, velocity and angular velocity, the server's position and rotation, and then its
    /// `ControlStatus::flags` plus 16 for each wheel.
    using Row = std::array<double, 25>;

    static Row row_of(const ClientBody& body, PlayerId player);

    void clear(double tick) { numbers_.assign({0, tick}); }
    void add(const ClientBody& body, PlayerId player);
    /// Call it once, after the last `add`.
    [[nodiscard]] const double* finish();

private:
    std::vector<double> numbers_, wheels_;
};

}  // namespace fulcrum::web
