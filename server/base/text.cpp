#include <fulcrum/base/text.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace fulcrum {
namespace {

using namespace std::string_view_literals;

struct Encoding {
    std::size_t unit_bytes = 1;
    bool big_endian = false;
};

/// Without a mark, the zero bytes round the first character tell: it is always ASCII.
Encoding detect_encoding(std::string_view text) {
    if (text.starts_with("\xff\xfe\0\0"sv)) return {4, false};
    if (text.starts_with("\xff\xfe")) return {2, false};
    if (text.starts_with("\xfe\xff")) return {2, true};
    if (text.size() < 4) return {};
    if (text.starts_with("\0\0"sv)) return {4, true};
    if (text.substr(1, 3) == "\0\0\0"sv) return {4, false};
    if (text[0] == 0 || text[1] == 0) return {2, text[0] == 0};
    return {};
}

void append_utf8(std::string& out, std::uint32_t code) {
    if (code < 0x80) {
        out += static_cast<char>(code);
    } else if (code > 0x10ffff) {
        out += '\xff';
    } else {
        constexpr std::array<std::uint32_t, 4> lead{0, 0xc0, 0xe0, 0xf0};
        std::uint32_t tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        out += static_cast<char>(lead[tail] | code >> (6 * tail));
        while (tail-- > 0) out += static_cast<char>(0x80 | (code >> (6 * tail) & 0x3f));
    }
}

std::string to_utf8(std::string_view text, Encoding encoding) {
    const std::size_t units = text.size() / encoding.unit_bytes;
    const auto unit = [&](std::size_t index) {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < encoding.unit_bytes; ++i) {
            const std::size_t byte = encoding.big_endian ? i : encoding.unit_bytes - 1 - i;
            value =
                value << 8 | static_cast<std::uint8_t>(text[index * encoding.unit_bytes + byte]);
        }
        return value;
    };
    std::string out;
    out.reserve(units);
    for (std::size_t i = 0; i < units; ++i) {
        std::uint32_t code = unit(i);
        const bool surrogate_pair =
            code >> 10 == 0xd800 >> 10 && i + 1 < units && unit(i + 1) >> 10 == 0xdc00 >> 10;
        if (surrogate_pair) code = 0x10000 + ((code & 0x3ff) << 10 | (unit(++i) & 0x3ff));
        append_utf8(out, code);
    }
    return out;
}

/// The bytes of the first character, or 0 if it is not well formed (RFC 3629).
std::size_t character_size(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 0) return 1;
    if (size == 1 || size > 4 || size > text.size()) return 0;
    std::uint32_t code = lead & (0x7fU >> size);
    for (const char next : text.substr(1, size - 1)) {
        const auto byte = static_cast<std::uint8_t>(next);
        if (byte >> 6 != 2) return 0;
        code = code << 6 | (byte & 0x3fU);
    }
    constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >> 11 == 0xd800 >> 11;
    return code >= least[size] && code <= 0x10ffff && !surrogate ? size : 0;
}

/// Drops what people vary without meaning to: case, and the marks between words.
std::string folded(std::string_view word) {
    std::string out;
    for (const char c : word) {
        if (c == '_' || c == '-' || c == ' ') continue;
        out += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return out;
}

/// Counts insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> table((a.size() + 1) * (b.size() + 1));
    const auto at = [&](std::size_t i, std::size_t j) -> auto& {
        return table[i * (b.size() + 1) + j];
    };
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                at(i, j) = i + j;
                continue;
            }
            at(i, j) = std::min({at(i - 1, j) + 1, at(i, j - 1) + 1,
                                 at(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
            }
        }
    }
    return table.back();
}

constexpr std::size_t longest_shown = 60;

}  // namespace

void normalize_text(std::string& text) {
    const Encoding encoding = detect_encoding(text);
    if (encoding.unit_bytes > 1) text = to_utf8(text, encoding);
    while (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    if (text.ends_with('\x1a')) text.pop_back();  // The end-of-file mark of DOS.

    std::size_t kept = std::min(text.find('\r'), text.size());
    for (std::size_t i = kept; i < text.size(); ++i) {
        const bool carriage_return = text[i] == '\r';
        if (carriage_return && text[i + 1] == '\n') continue;
        text[kept++] = carriage_return ? '\n' : text[i];
    }
    text.resize(kept);
}

bool is_utf8(std::string_view text) {
    for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
        size = character_size(text);
        if (size == 0) return false;
    }
    return true;
}

std::string as_utf8(std::string_view text) {
    std::string out(text);
    for (std::size_t at = 0; at < out.size();) {
        const std::size_t size = character_size(text.substr(at));
        if (size == 0) out[at] = '?';
        at += std::max<std::size_t>(size, 1);
    }
    return out;
}

std::string_view nearest_word(std::string_view typed, std::span<const std::string_view> words) {
    if (typed.size() > longest_shown) return {};
    const std::string wrong = folded(typed);
    std::string_view nearest;
    std::size_t least = SIZE_MAX;
    for (const std::string_view word : words) {
        const std::string right = folded(word);
        const std::size_t distance = edit_distance(wrong, right);
        const bool abbreviated = wrong.size() >= 3 && right.find(wrong) != std::string::npos;
        const bool near = distance <= (right.size() + 1) / 3 || abbreviated;
        if (near && distance < least) {
            nearest = word;
            least = distance;
        }
    }
    return nearest;
}

std::string did_you_mean(std::string_view typed, std::span<const std::string_view> words) {
    const std::string_view nearest = nearest_word(typed.substr(0, 64), words);
    return nearest.empty() ? "" : "; did you mean " + in_quotes(nearest) + '?';
}

std::string in_quotes(std::string_view text) {
    std::size_t shown = std::min(text.size(), longest_shown);
    while (shown > 0 && shown < text.size() && (text[shown] & 0xc0) == 0x80) --shown;
    std::string out = "\"";
    for (const char c : text.substr(0, shown)) out += static_cast<std::uint8_t>(c) < ' ' ? ' ' : c;
    return out + (shown < text.size() ? "...\"" : "\"");
}

std::string one_of(std::span<const std::string_view> words) {
    std::string out;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0) out += i + 1 == words.size() ? " or " : ", ";
        out += words[i];
    }
    return out;
}

}  // namespace fulcrum
