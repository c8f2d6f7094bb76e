// Every limit on checkpoints and recordings. docs/storage.md states them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fulcrum::storage {

/// Of a checkpoint, or of one stretch of a recording, before compression.
inline constexpr std::size_t max_part_bytes = std::size_t{1} << 30;
/// Of ids, used or free, for bodies and for joints. It is above what a scene and its quota can
/// have.
inline constexpr std::uint32_t max_slots = 1U << 22U;
/// Of a tick or a count in a file, so that the sum of two cannot wrap.
inline constexpr std::uint64_t max_count = std::uint64_t{1} << 60U;

/// s for which a restored room keeps a seat, at least. It is how long clients try to come back.
inline constexpr float min_restore_grace = 30;

/// A stretch ends with the step that reaches either.
inline constexpr float stretch_time = 1;  ///< s
inline constexpr std::size_t stretch_bytes = std::size_t{1} << 20;
/// Of the shapes that a stretch leaves for later ones to name. A recorder that has passed either
/// forgets them, and writes them again.
inline constexpr std::size_t max_remembered_shapes = 4096;
inline constexpr std::size_t max_remembered_shape_bytes = std::size_t{256} << 20;

}  // namespace fulcrum::storage
