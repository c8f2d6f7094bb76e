#include "tests/fuzz/target.hpp"

#include <array>
#include <stdexcept>

#include <fulcrum/scene/load.hpp>

namespace fulcrum::fuzz {
namespace {

constexpr std::string_view marker = "\xf5><\xf6";

}  // namespace

std::span<const Target* const> all_targets() {
    static constexpr std::array targets{&api,        &checkpoints, &datagrams, &events,   &gltf,
                                        &handshake,  &http,        &inputs,    &movement, &obj,
                                        &recordings, &rules,       &scenes,    &shapes,   &sidecar,
                                        &snapshots,  &streams,     &tokens,    &websocket};
    return targets;
}

void require(bool holds, std::source_location where) {
    if (holds) return;
    throw std::logic_error(std::string(where.file_name()) + ':' + std::to_string(where.line()) +
                           ": this does not hold");
}

Bytes bytes_of(std::string_view text) {
    return {text.begin(), text.end()};
}

Bytes contents_of(const std::string& file) {
    return bytes_of(read_file(file).value());
}

std::vector<Piece> split(ByteView input) {
    std::vector<Piece> pieces;
    for (std::string_view rest = as_text(input); !rest.empty();) {
        const std::string_view text = rest.substr(0, rest.find(marker));
        rest.remove_prefix(std::min(text.size() + marker.size(), rest.size()));
        if (text.empty()) continue;
        pieces.push_back({static_cast<std::uint8_t>(text[0]), bytes_of(text.substr(1))});
    }
    return pieces;
}

Bytes join(const std::vector<Piece>& pieces) {
    Bytes input;
    for (const Piece& piece : pieces) {
        input.push_back(piece.control);
        append(input, piece.bytes);
        append(input, as_bytes(marker));
    }
    return input;
}

}  // namespace fulcrum::fuzz
