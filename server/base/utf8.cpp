// The one decoder of UTF-8. Clients need it too, and Windows and WebAssembly give them none.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/base/text.hpp>

namespace fulcrum {
namespace {

struct Character {
    std::uint32_t code = 0;
    std::size_t size = 0;  ///< 0 if it is not well formed (RFC 3629).
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 0) return {lead, 1};
    if (size == 1 || size > 4 || size > text.size()) return {};
    std::uint32_t code = lead & (0x7fU >> size);
    for (const char next : text.substr(1, size - 1)) {
        const auto byte = static_cast<std::uint8_t>(next);
        if (byte >> 6 != 2) return {};
        code = code << 6 | (byte & 0x3fU);
    }
    constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >> 11 == 0xd800 >> 11;
    return code >= least[size] && code <= 0x10ffff && !surrogate ? Character{code, size}
                                                                 : Character{};
}

bool is_printable(std::uint32_t code) {
    const bool controls = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool breaks_line = code == 0x2028 || code == 0x2029;
    // Unicode's Bidi_Control characters, which reorder the text around them.
    const bool sets_direction = code == 0x061c || code == 0x200e || code == 0x200f ||
                                (code >= 0x202a && code <= 0x202e) ||
                                (code >= 0x2066 && code <= 0x2069);
    return !controls && !breaks_line && !sets_direction;
}

}  // namespace

bool is_utf8(std::string_view text) {
    for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
        size = first_character(text).size;
        if (size == 0) return false;
    }
    return true;
}

std::string as_utf8(std::string_view text) {
    std::string out(text);
    for (std::size_t at = 0; at < out.size();) {
        const std::size_t size = first_character(text.substr(at)).size;
        if (size == 0) out[at] = '?';
        at += std::max<std::size_t>(size, 1);
    }
    return out;
}

std::string printable(std::string_view text, std::size_t max_size) {
    std::string result;
    while (!text.empty()) {
        const auto [code, size] = first_character(text);
        const std::string_view character = is_printable(code) ? text.substr(0, size) : "?";
        if (result.size() + character.size() > max_size) break;
        result += character;
        text.remove_prefix(character.size());
    }
    return result;
}

}  // namespace fulcrum
