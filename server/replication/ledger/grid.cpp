#include "replication/ledger/grid.hpp"

namespace fulcrum::replication {

Grid::Grid(double cell_size) : cells_per_metre_(1 / cell_size) {}

Vector3<std::int64_t> Grid::coordinates(const DVec3& position) const {
    constexpr double edge = 1e15;
    Vector3<std::int64_t> cell;
    for (int axis = 0; axis < 3; ++axis) {
        const double along = std::floor(position[axis] * cells_per_metre_);
        cell[axis] = std::abs(along) < edge ? static_cast<std::int64_t>(along) : 0;
    }
    return cell;
}

Grid::Key Grid::pack(const Vector3<std::int64_t>& coordinates) {
    constexpr unsigned bits = 21;
    Key key = 0;
    for (int axis = 0; axis < 3; ++axis) {
        key = key << bits | (static_cast<Key>(coordinates[axis]) & ((Key{1} << bits) - 1));
    }
    return key;
}

Grid::Key Grid::key_of(const DVec3& position) const {
    return pack(coordinates(position));
}

Grid::Cell& Grid::note_change(std::uint32_t index, Key key) {
    Cell& cell = key == everywhere ? everywhere_ : cells_[key];
    if (cell.changed.empty() && key != everywhere) changed_cells_.push_back(key);
    cell.changed.push_back(index);
    return cell;
}

void Grid::place(std::uint32_t index, Key key) {
    if (index >= places_.size()) places_.resize(index + 1);
    if (places_[index].key != key) remove(index);
    Cell& cell = note_change(index, key);
    if (places_[index].slot != nowhere) return;
    places_[index] = {key, static_cast<std::uint32_t>(cell.bodies.size())};
    cell.bodies.push_back(index);
}

void Grid::remove(std::uint32_t index) {
    if (index >= places_.size() || places_[index].slot == nowhere) return;
    const Place place = places_[index];
    std::vector<std::uint32_t>& bodies = note_change(index, place.key).bodies;
    bodies[place.slot] = bodies.back();
    places_[bodies.back()].slot = place.slot;
    bodies.pop_back();
    places_[index].slot = nowhere;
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
