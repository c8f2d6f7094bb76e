#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include <fulcrum/physics/math.hpp>

namespace fulcrum::replication {

/// Bodies by place, in cubes of one size. A body's place here is where it was last filed, so that
/// one which has hardly moved costs the clients nothing.
class Grid {
public:
    struct Member {
        DVec3 position{};
        std::uint32_t index = 0;
    };
    struct Cell {
        std::vector<Member> bodies;
        /// Those filed since `forget_changes`, each at its new place, which may be in another cell.
        std::vector<Member> changed;
    };

    explicit Grid(double cell_size = 1);

    /// With `everywhere`, in a cell that is near everything.
    void place(const Member& body, bool everywhere);
    void remove(std::uint32_t index);
    void forget_changes();

    /// Of a body that has been placed.
    [[nodiscard]] const DVec3& position(std::uint32_t index) const {
        return places_[index].position;
    }
    [[nodiscard]] const Cell& everywhere() const { return everywhere_; }

    /// Visits at least every other cell with a body within `distance` of `centre`.
    template <class Visit>
    void visit_near(const DVec3& centre, double distance, Visit&& visit) const {
        const Range range = range_of(centre, distance);
        if (range.count() > static_cast<double>(cells_.size())) {
            for (const auto& [key, cell] : cells_) visit(cell);
            return;
        }
        for (std::int64_t x = range.low.x; x <= range.high.x; ++x) {
            for (std::int64_t y = range.low.y; y <= range.high.y; ++y) {
                for (std::int64_t z = range.low.z; z <= range.high.z; ++z) {
                    const auto found = cells_.find(key_of({x, y, z}));
                    if (found != cells_.end()) visit(found->second);
                }
            }
        }
    }

private:
    /// Far-apart cells may share one.
    using Key = std::uint64_t;
    using Coordinates = Vector3<std::int64_t>;
    static constexpr Key everywhere_key = ~Key{0};
    static constexpr std::uint32_t nowhere = ~std::uint32_t{0};

    struct Range {
        Coordinates low, high;

        [[nodiscard]] double count() const;
    };
    struct Place {
        DVec3 position{};
        Key key = 0;
        std::uint32_t slot = nowhere;  ///< In its cell's `bodies`.
    };

    [[nodiscard]] Coordinates coordinates(const DVec3& position) const;
    /// Cut down to the cells that have ever had a body, since most worlds are flat.
    [[nodiscard]] Range range_of(const DVec3& centre, double distance) const;
    static Key key_of(const Coordinates& cell);
    Cell& note_change(const Member& body, Key key);
    void take_out(const Member& body);

    double cells_per_metre_;
    Cell everywhere_;
    std::unordered_map<Key, Cell> cells_;
    Range occupied_{{INT64_MAX, INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN, INT64_MIN}};
    std::vector<Place> places_;  ///< By index.
    std::vector<Key> changed_cells_;
};

}  // namespace fulcrum::replication
