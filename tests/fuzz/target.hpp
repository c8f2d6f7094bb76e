// A fuzz target hands any bytes to one decoder, and to whatever uses what it decodes.
#pragma once

#include <source_location>
#include <string>
#include <vector>

#include <fulcrum/base/bytes.hpp>

namespace fulcrum::fuzz {

struct Target {
    std::string_view name;
    /// True if the decoder took the input. It throws or crashes at a fault.
    bool (*run)(ByteView input);
    /// Good inputs to start from. Call it in the project's top folder.
    std::vector<Bytes> (*seeds)();
};

extern const Target api, checkpoints, datagrams, events, gltf, handshake, http, inputs, movement,
    obj, recordings, rules, scenes, shapes, sidecar, snapshots, streams, tokens, websocket;

std::span<const Target* const> all_targets();

/// What must hold for any input.
void require(bool holds, std::source_location where = std::source_location::current());

Bytes bytes_of(std::string_view text);
Bytes contents_of(const std::string& file);

/// One of the messages that an input is cut into.
struct Piece {
    std::uint8_t control = 0;  ///< Its bits say how to deliver the bytes.
    Bytes bytes;

    [[nodiscard]] bool has(unsigned bit) const { return (control & bit) != 0; }
};

/// Cuts at a marker and not by sizes, so that a mutation of one piece leaves the others whole.
std::vector<Piece> split(ByteView input);
Bytes join(const std::vector<Piece>& pieces);

}  // namespace fulcrum::fuzz
