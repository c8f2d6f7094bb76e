#include <array>
#include <charconv>

#include <fulcrum/protocol/crypto/primitives.hpp>

#include "scene/gltf/file.hpp"
#include "scene/input/files.hpp"

namespace fulcrum::scene::gltf {
namespace {

std::size_t word_at(std::string_view bytes, std::size_t offset) {
    std::size_t word = 0;
    for (std::size_t i = 4; i-- > 0;)
        word = word << 8 | static_cast<std::uint8_t>(bytes[offset + i]);
    return word;
}

std::string decode_base64(std::string_view text, Value uri) {
    const std::optional<Bytes> bytes = protocol::from_base64(text);
    if (!bytes) uri.refuse("is not valid base64");
    return {bytes->begin(), bytes->end()};
}

std::string decode_percents(std::string_view uri) {
    std::string name;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        std::uint8_t byte = 0;
        const char* at = uri.data() + i;
        const bool escape = *at == '%' && i + 2 < uri.size() &&
                            std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
        name += escape ? static_cast<char>(byte) : *at;
        i += escape ? 2 : 0;
    }
    return name;
}

}  // namespace

std::string Buffers::unpack(std::string file, const std::string& origin) {
    if (!file.starts_with("glTF")) return file;

    // A header of magic, version and length; then chunks of length, type and data.
    constexpr std::size_t header = 12, chunk_header = 8;
    const auto cut_short = [&] { return InputError(origin, "the GLB file is cut short"); };
    if (file.size() < header + chunk_header || word_at(file, 8) > file.size()) throw cut_short();
    if (word_at(file, 4) != 2) throw InputError(origin, "only version 2 of GLB can be read");
    std::string json;
    for (std::size_t at = header; at + chunk_header <= word_at(file, 8);) {
        const std::size_t size = word_at(file, at);
        const std::string_view type = std::string_view(file).substr(at + 4, 4);
        at += chunk_header;
        if (size > file.size() - at) throw cut_short();
        if (type == "JSON" && json.empty()) json = file.substr(at, size);
        if (type.starts_with("BIN") && !chunk_) chunk_ = file.substr(at, size);
        at += size;
    }
    if (json.empty()) throw InputError(origin, "the GLB file has no JSON chunk");
    return json;
}

std::string_view Buffers::bytes(Value buffer, std::size_t index) {
    if (const auto known = loaded_.find(index); known != loaded_.end()) return known->second;
    // Section 3.6.1.2: the chunk is the first buffer's only if that names no other data.
    if (index == 0 && chunk_ && !find(buffer, {"uri"})) return *chunk_;
    const Value uri = buffer.at("uri");
    const std::string_view text = uri.text();
    if (text.starts_with("data:")) {
        constexpr std::string_view marker = ";base64,";
        const std::size_t start = text.find(marker);
        if (start == std::string_view::npos) uri.refuse("must hold its data as base64");
        return loaded_[index] = decode_base64(text.substr(start + marker.size()), uri);
    }
    if (text.find("://") != std::string_view::npos) uri.refuse("must name a file, not a URL");
    Result<std::string> read = read_beside(text);
    if (!read) uri.refuse(read.error().message());
    return loaded_[index] = std::move(read).value();
}

Result<std::string> Buffers::read_beside(std::string_view uri) const {
    return as_result([&] { return import_.read(beside(folder_, decode_percents(uri))); });
}

}  // namespace fulcrum::scene::gltf
