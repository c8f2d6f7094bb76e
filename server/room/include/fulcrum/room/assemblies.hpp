// Seats, prefabs of several bodies, and ragdolls. All that these do to a world is done by commands.
// Those that give a `bool` give false, and change nothing, where play stands in their way.
#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum::room {

// Seats

/// A body that has a controller and lists no seats has one, on its top.
[[nodiscard]] std::vector<SeatDef> seats_of(const Room& room, BodyId vehicle);
/// Null unless the body is in a seat. It lasts until the room next changes.
[[nodiscard]] const Ride* ride_of(const Room& room, BodyId body);
/// In the order of their seats.
[[nodiscard]] std::vector<BodyId> riders_of(const Room& room, BodyId vehicle);
/// The body that takes a seat for the player: their own.
Result<BodyId> body_to_seat(const Room& room, PlayerId player);
/// What input that names no body goes to: the vehicle that they drive, or else their first body.
[[nodiscard]] BodyId steered_body(const Room& room, const Player& player);

/// By default in the first free seat but a driver's. The rider's owner is lent a vehicle that has a
/// controller for as long as they have its first seat. False if the seat is taken.
Result<bool> take_seat(Room& room, BodyId rider, BodyId vehicle,
                       std::optional<std::uint32_t> seat = {});
/// That for the first seat, of a vehicle that must have a controller.
Result<bool> drive(Room& room, BodyId rider, BodyId vehicle);
/// The rider is put upright beside the vehicle, at its speed. False if no place is free.
Result<bool> leave_seat(Room& room, BodyId rider);

// The bodies of one prefab. Any of them stands for all, and any other body for itself alone.

template <class Id>
struct Part {
    std::string_view name;  ///< As the prefab has it. It lasts as long as the room's scene.
    Id id;
};

/// Those that are left, in the prefab's order.
[[nodiscard]] std::vector<Part<BodyId>> parts_of(const Room& room, BodyId body);
[[nodiscard]] std::vector<Part<JointId>> joints_of_parts(const Room& room, BodyId body);
/// Puts `body` at `pose`, and the rest with it as they stand to it, all at rest. Their joints to
/// the world go along.
Status teleport_assembly(Room& room, BodyId body, const Pose& pose);
Status remove_assembly(Room& room, BodyId body);

/// rad, about the three axes of each joint by name. A hinge has only the first.
using JointAngles = std::map<std::string, Vec3, std::less<>>;

/// Drives each hinge, ball and six-axis joint to its angles, or to 0 if it has none. `stiffness` is
/// in N m/rad; by default enough for a ragdoll to stand, and 0 lets the joints go.
Status hold_pose(Room& room, BodyId body, const JointAngles& angles,
                 std::optional<float> stiffness = {});

// Ragdolls

/// The body becomes the first of that prefab's, and keeps its id, name, owner and properties. The
/// built-in humanoid takes its height and mass.
Status become_ragdoll(Room& room, BodyId body, std::string_view prefab);
[[nodiscard]] bool is_ragdolled(const Room& room, BodyId body);
/// What clients draw for the body: its own model, or while it is a ragdoll that of the first part.
[[nodiscard]] SharedModel model_of(const Room& room, BodyId body);
/// Undoes that, upright, in the nearest free place. False if there is none.
Result<bool> get_up(Room& room, BodyId body);

}  // namespace fulcrum::room
