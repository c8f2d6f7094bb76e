// A controller script's plain data as bytes: its state, its parameters and its effects' data. Equal
// values have equal bytes. docs/protocol.md gives the form, which is stored too, and so only grows.
// No bytes at all stand for nil, or for an empty state.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/physics/body.hpp>

namespace fulcrum::scripted {

/// Of a script's `state`, and of an effect's data.
inline constexpr std::size_t max_state_bytes = 384;
inline constexpr std::size_t max_params_bytes = 2048;

/// All that a body's script keeps from one tick to the next, besides its base's own state.
struct Memory {
    std::uint64_t random = 0;
    std::uint32_t buttons = 0;  ///< Of the last call's input.
    std::uint32_t spawns = 0;   ///< How many it has made.
    std::uint8_t status = 0;    ///< The `ControlStatus::flags` of its base.
    std::uint8_t effects = 0;   ///< How many it has raised. It wraps.
    Bytes state;

    friend bool operator==(const Memory&, const Memory&) = default;
};

// These two accept any bytes, and give nothing for those that are not data.

/// A vector or a rotation is a list, and a body is its id.
std::string to_json(ByteView data);
std::vector<BodyId> bodies_in(ByteView data);

/// As it is sent and stored.
Bytes pack(const Memory& memory);
std::optional<Memory> unpack(ByteView bytes);

}  // namespace fulcrum::scripted
