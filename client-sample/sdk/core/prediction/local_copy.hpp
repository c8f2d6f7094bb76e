#pragma once

#include <cstdint>
#include <utility>

namespace fulcrum::client {

/// What stands in the client's world for a body or a joint of the server's.
template <class Id>
struct LocalCopy {
    Id local{};                  ///< Names nothing if the world refused it.
    std::uint64_t revision = 0;  ///< Of the definition that it was made from.
    bool wanted = false;
};

/// Destroys the copies that are no longer wanted, and readies the rest for the next count.
template <class Map, class Destroy>
bool destroy_unwanted(Map& copies, Destroy destroy) {
    const std::size_t before = copies.size();
    for (auto next = copies.begin(); next != copies.end();) {
        if (std::exchange(next->second.wanted, false)) {
            ++next;
        } else {
            (void)destroy(next->second.local);
            next = copies.erase(next);
        }
    }
    return copies.size() != before;
}

}  // namespace fulcrum::client
