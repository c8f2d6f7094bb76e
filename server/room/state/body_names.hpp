#pragma once

#include <span>
#include <vector>

#include <fulcrum/room/room.hpp>

namespace fulcrum::room {

/// Finds bodies by name, for 4 bytes each. The names stay in the room's records, which every call
/// is given.
class BodyNames {
public:
    using Records = std::span<const BodyInfo>;

    BodyNames() = default;
    explicit BodyNames(Records bodies);

    // The body's record must be among `bodies`.
    void add(Records bodies, BodyId id);
    void remove(Records bodies, BodyId id);
    /// As `Room::find_body`.
    [[nodiscard]] BodyId find(Records bodies, std::string_view name) const;

private:
    std::vector<std::uint32_t> indices_;  ///< Of those that have a name, by name and then index.
};

}  // namespace fulcrum::room
