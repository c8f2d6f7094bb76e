#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum::room {

/// An owner sees their body whatever its rules say, so a new one changes who sees it and its limbs.
void review_new_owner(Room& room, BodyId body, PlayerId old_owner);

}  // namespace fulcrum::room
