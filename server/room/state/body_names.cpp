#include "room/state/body_names.hpp"

#include <algorithm>

namespace fulcrum::room {
namespace {

using Key = std::pair<std::string_view, std::uint32_t>;

auto key_in(BodyNames::Records bodies) {
    return [bodies](std::uint32_t index) { return Key(bodies[index].name, index); };
}

}  // namespace

BodyNames::BodyNames(Records bodies) {
    for (std::uint32_t i = 0; i < bodies.size(); ++i) {
        if (!bodies[i].name.empty()) indices_.push_back(i);
    }
    // A merge sort is the quickest on names that come in runs, as a scene's do.
    std::ranges::stable_sort(indices_, {}, key_in(bodies));
}

void BodyNames::add(Records bodies, BodyId id) {
    if (bodies[id.index].name.empty()) return;
    const auto key = key_in(bodies);
    indices_.insert(std::ranges::lower_bound(indices_, key(id.index), {}, key), id.index);
}

void BodyNames::remove(Records bodies, BodyId id) {
    const auto key = key_in(bodies);
    const auto found = std::ranges::lower_bound(indices_, key(id.index), {}, key);
    if (found != indices_.end() && *found == id.index) indices_.erase(found);
}

BodyId BodyNames::find(Records bodies, std::string_view name) const {
    const auto found = std::ranges::lower_bound(indices_, Key(name, 0), {}, key_in(bodies));
    return found != indices_.end() && bodies[*found].name == name ? bodies[*found].id : BodyId{};
}

}  // namespace fulcrum::room
