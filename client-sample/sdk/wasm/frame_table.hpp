#pragma once

#include <array>
#include <vector>

#include <fulcrum/client/types.hpp>

namespace fulcrum::web {

/// What changes from frame to frame, as numbers that the host reads where they lie: how many rows
/// there are, the view's tick, and then the rows.
class FrameTable {
public:
    /// A body's id and generation, whether it is asleep and whether predicted, its position,
    /// rotation, velocity and angular velocity, and then the server's position and rotation.
    using Row = std::array<double, 24>;

    static Row row_of(const ClientBody& body, PlayerId player);

    void clear(double tick) { numbers_.assign({0, tick}); }
    void add(const Row& row) {
        numbers_.insert(numbers_.end(), row.begin(), row.end());
        ++numbers_[0];
    }
    [[nodiscard]] const double* data() const { return numbers_.data(); }

private:
    std::vector<double> numbers_;
};

}  // namespace fulcrum::web
