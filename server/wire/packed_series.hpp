// One field of each item of a list, packed together, since each is much like the one before.
#pragma once

#include <array>
#include <span>

#include <fulcrum/control/input.hpp>

#include "wire/bit_io.hpp"

namespace fulcrum::wire {

using Axes = std::array<std::int16_t, 6>;

/// Each takes one bit if all is zero. The reader is told the length by its span, which is at most
/// `max_packed_items`.
void write_series(BitWriter& out, std::span<const Axes> series);
void read_series(BitReader& in, std::span<Axes> series);
void write_series(BitWriter& out, std::span<const Vec3> series);
void read_series(BitReader& in, std::span<Vec3> series);
/// These have no short form for zeros.
void write_series(BitWriter& out, std::span<const Aim> series);
void read_series(BitReader& in, std::span<Aim> series);

}  // namespace fulcrum::wire
