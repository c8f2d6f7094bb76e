#pragma once

#include <memory>

#include <fulcrum/room/room.hpp>

namespace fulcrum::storage {

/// A room's state as a value: with no rules, clock or observers, and no index of bodies' names.
class RoomCopy {
public:
    RoomCopy();
    /// The memory of `spare` is used again.
    RoomCopy(const Room& room, RoomCopy spare);
    RoomCopy(const RoomCopy& other);
    RoomCopy(RoomCopy&& other) noexcept;
    RoomCopy& operator=(RoomCopy other) noexcept;
    ~RoomCopy();

    [[nodiscard]] const RoomDef& def() const;
    [[nodiscard]] const World& world() const;
    [[nodiscard]] std::size_t player_count() const;
    [[nodiscard]] Properties properties() const;
    /// Whether it has every body, joint and prefab that `scene` names.
    [[nodiscard]] bool has_names_of(const Scene& scene) const;
    void rename(std::string name);

    // For the room's own layer.
    [[nodiscard]] room::State& operator*() { return *state_; }
    [[nodiscard]] const room::State& operator*() const { return *state_; }

private:
    std::unique_ptr<room::State> state_;
};

}  // namespace fulcrum::storage
