#include <fulcrum/base/printable.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace fulcrum {
namespace {

/// Unicode's Bidi_Control characters, which reorder the text around them.
bool sets_direction(std::uint32_t code) {
    return code == 0x061c || code == 0x200e || code == 0x200f ||
           (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/// The size of the first character if it is well formed (RFC 3629) and printable, or else 0.
std::size_t printable_size(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text[0]);
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;

    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size < 2 || size > 4 || size > text.size()) return 0;
    std::uint32_t code = lead & (0x7fU >> size);
    for (const char next : text.substr(1, size - 1)) {
        const auto byte = static_cast<std::uint8_t>(next);
        if ((byte & 0xc0U) != 0x80) return 0;
        code = code << 6U | (byte & 0x3fU);
    }
    // The lower bounds refuse overlong forms, and the control characters from 0x80 to 0x9f.
    constexpr std::array<std::uint32_t, 5> lowest{0, 0, 0xa0, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    const bool line_break = code == 0x2028 || code == 0x2029;
    const bool valid = code >= lowest[size] && code <= 0x10ffff && !surrogate;
    return valid && !line_break && !sets_direction(code) ? size : 0;
}

}  // namespace

std::string printable(std::string_view text, std::size_t max_size) {
    std::string result;
    while (!text.empty()) {
        const std::size_t size = printable_size(text);
        const std::string_view character = size == 0 ? "?" : text.substr(0, size);
        if (result.size() + character.size() > max_size) break;
        result += character;
        text.remove_prefix(character.size());
    }
    return result;
}

}  // namespace fulcrum
