#include "replication/ledger/grid.hpp"

#include <algorithm>
#include <cmath>

namespace fulcrum::replication {

Grid::Grid(double cell_size) : cells_per_metre_(1 / cell_size) {}

double Grid::Range::count() const {
    double cells = 1;
    for (int axis = 0; axis < 3; ++axis) {
        cells *=
            std::max(static_cast<double>(high[axis]) - static_cast<double>(low[axis]) + 1, 0.0);
    }
    return cells;
}

Grid::Coordinates Grid::coordinates(const DVec3& position) const {
    constexpr double edge = 1e15;
    Coordinates cell;
    for (int axis = 0; axis < 3; ++axis) {
        const double along = std::floor(position[axis] * cells_per_metre_);
        cell[axis] =
            std::isnan(along) ? 0 : static_cast<std::int64_t>(std::clamp(along, -edge, edge));
    }
    return cell;
}

Grid::Range Grid::range_of(const DVec3& centre, double distance) const {
    const DVec3 corner{distance, distance, distance};
    Range range{coordinates(centre - corner), coordinates(centre + corner)};
    for (int axis = 0; axis < 3; ++axis) {
        range.low[axis] = std::max(range.low[axis], occupied_.low[axis]);
        range.high[axis] = std::min(range.high[axis], occupied_.high[axis]);
    }
    return range.count() > 0 ? range : Range{{1, 1, 1}, {}};
}

Grid::Key Grid::key_of(const Coordinates& cell) {
    constexpr unsigned bits = 21;
    Key key = 0;
    for (int axis = 0; axis < 3; ++axis) {
        key = key << bits | (static_cast<Key>(cell[axis]) & ((Key{1} << bits) - 1));
    }
    return key;
}

Grid::Cell& Grid::note_change(const Member& body, Key key) {
    Cell& cell = key == everywhere_key ? everywhere_ : cells_[key];
    if (cell.changed.empty() && key != everywhere_key) changed_cells_.push_back(key);
    cell.changed.push_back(body);
    return cell;
}

void Grid::place(const Member& body, bool everywhere) {
    if (body.index >= places_.size()) places_.resize(body.index + 1);
    Key key = everywhere_key;
    if (!everywhere) {
        const Coordinates at = coordinates(body.position);
        key = key_of(at);
        for (int axis = 0; axis < 3; ++axis) {
            occupied_.low[axis] = std::min(occupied_.low[axis], at[axis]);
            occupied_.high[axis] = std::max(occupied_.high[axis], at[axis]);
        }
    }

    Place& place = places_[body.index];
    if (place.key != key) take_out(body);
    std::vector<Member>& bodies = note_change(body, key).bodies;
    if (place.slot == nowhere) {
        place.slot = static_cast<std::uint32_t>(bodies.size());
        bodies.emplace_back();
    }
    place = {body.position, key, place.slot};
    bodies[place.slot] = body;
}

void Grid::remove(std::uint32_t index) {
    if (index < places_.size()) take_out({places_[index].position, index});
}

void Grid::take_out(const Member& body) {
    Place& place = places_[body.index];
    if (place.slot == nowhere) return;
    std::vector<Member>& bodies = note_change(body, place.key).bodies;
    bodies[place.slot] = bodies.back();
    places_[bodies.back().index].slot = place.slot;
    bodies.pop_back();
    place.slot = nowhere;
}

void Grid::forget_changes() {
    everywhere_.changed.clear();
    for (const Key key : changed_cells_) {
        const auto found = cells_.find(key);
        found->second.changed.clear();
        if (found->second.bodies.empty()) cells_.erase(found);
    }
    changed_cells_.clear();
}

}  // namespace fulcrum::replication
