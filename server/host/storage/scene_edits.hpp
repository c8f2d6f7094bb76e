#pragma once

#include <fulcrum/room/storage/checkpoint.hpp>

namespace fulcrum::host {

/// What stays the same when a game's files are moved: "cubes", for cubes/scene.json or cubes.json.
[[nodiscard]] std::string game_of(const Scene& scene);

enum class Edited : std::uint8_t { no, yes, unknown };

/// Whether `scene` is another than the one with which the checkpoint's match began. A change to the
/// script alone is no edit.
[[nodiscard]] Edited compare_scenes(const storage::Checkpoint& checkpoint, const Scene& scene);

}  // namespace fulcrum::host
