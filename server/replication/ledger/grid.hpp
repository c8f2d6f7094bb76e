#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include <fulcrum/physics/math.hpp>

namespace fulcrum::replication {

/// Bodies by place, in cubes of one size, and in each cube those that have just changed.
class Grid {
public:
    using Key = std::uint64_t;
    /// A cell that is near everything.
    static constexpr Key everywhere = ~Key{0};

    struct Cell {
        std::vector<std::uint32_t> bodies;
        std::vector<std::uint32_t> changed;  ///< Also those that have just left it.
    };

    explicit Grid(double cell_size);

    /// Far-apart places may share a key.
    [[nodiscard]] Key key_of(const DVec3& position) const;
    /// Puts a body in a cell, or leaves it there, and notes the change.
    void place(std::uint32_t index, Key key);
    void remove(std::uint32_t index);
    void forget_changes();

    /// Visits every cell with a body that is within one cell size of `position`.
    template <class Visit>
    void visit_near(const DVec3& position, Visit&& visit) const {
        visit(everywhere_);
        if (cells_.empty()) return;
        const Vector3<std::int64_t> centre = coordinates(position);
        for (int n = 0; n < 27; ++n) {
            const Vector3<std::int64_t> step{n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
            const auto found = cells_.find(pack(centre + step));
            if (found != cells_.end()) visit(found->second);
        }
    }

private:
    static constexpr std::uint32_t nowhere = ~std::uint32_t{0};

    struct Place {
        Key key = 0;
        std::uint32_t slot = nowhere;  ///< In its cell's `bodies`.
    };

    [[nodiscard]] Vector3<std::int64_t> coordinates(const DVec3& position) const;
    static Key pack(const Vector3<std::int64_t>& coordinates);
    Cell& note_change(std::uint32_t index, Key key);

    double cells_per_metre_;
    Cell everywhere_;
    std::unordered_map<Key, Cell> cells_;
    std::vector<Place> places_;  ///< By index.
    std::vector<Key> changed_cells_;
};

}  // namespace fulcrum::replication
