#include <fulcrum/base/text.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace fulcrum {
namespace {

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
