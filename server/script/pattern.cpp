#include "script/pattern.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace fulcrum::lua {
namespace {

using CharSet = std::bitset<256>;

constexpr std::size_t max_captures = 32;
/// Each is a level of recursion.
constexpr std::size_t max_repeats = 200;

/// Each class as pairs of first and last characters, so that no locale has a say.
constexpr std::array<std::pair<char, std::string_view>, 11> classes{{{'a', "AZaz"},
                                                                     {'c', {"\0\x1f\x7f\x7f", 4}},
                                                                     {'d', "09"},
                                                                     {'g', "!~"},
                                                                     {'l', "az"},
                                                                     {'p', "!/:@[`{~"},
                                                                     {'s', "\t\r  "},
                                                                     {'u', "AZ"},
                                                                     {'w', "09AZaz"},
                                                                     {'x', "09AFaf"},
                                                                     {'z', {"\0\0", 2}}}};

[[noreturn]] void malformed(const std::string& why) {
    throw std::invalid_argument("malformed pattern (" + why + ')');
}

char take(std::string_view& text, const char* missing) {
    if (text.empty()) malformed(missing);
    const char next = text.front();
    text.remove_prefix(1);
    return next;
}

bool skip(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

CharSet between(char first, char last) {
    const auto low = static_cast<std::uint8_t>(first), high = static_cast<std::uint8_t>(last);
    return low > high ? CharSet() : ~CharSet() >> (255U - high + low) << low;
}

/// What `%` and then `letter` stands for.
CharSet escaped(char letter) {
    for (const auto& [name, ranges] : classes) {
        if (letter != name && letter != name - 'a' + 'A') continue;
        CharSet set;
        for (std::size_t i = 0; i < ranges.size(); i += 2) set |= between(ranges[i], ranges[i + 1]);
        return letter == name ? set : ~set;
    }
    return between(letter, letter);
}

/// From after the `[`. A `]` that comes first is an ordinary member.
CharSet read_set(std::string_view& text) {
    const bool complement = skip(text, "^");
    CharSet set;
    for (bool first = true; first || !skip(text, "]"); first = false) {
        const char member = take(text, "missing ']'");
        if (member == '%') {
            set |= escaped(take(text, "missing ']'"));
        } else if (!text.starts_with("-]") && skip(text, "-")) {
            set |= between(member, take(text, "missing ']'"));
        } else {
            set |= between(member, member);
        }
    }
    return complement ? ~set : set;
}

}  // namespace

Pattern::Pattern(std::string_view text, bool plain, Meter meter) : meter_(std::move(meter)) {
    meter_(4 * std::ssize(text));
    if (plain) {
        for (const char c : text) items_.push_back({Kind::one, between(c, c)});
        return;
    }
    while (!text.empty()) add_item(text);
    if (!unclosed_.empty()) malformed("missing ')'");
}

void Pattern::add_item(std::string_view& text) {
    if (text == "$") {
        items_.push_back({Kind::end});
        text = {};
    } else if (text.front() == '(' || text.front() == ')') {
        add_capture(text);
    } else if (skip(text, "%b")) {
        const char* missing = "missing arguments to '%b'";
        items_.push_back(
            {.kind = Kind::balanced, .opener = take(text, missing), .closer = take(text, missing)});
    } else if (skip(text, "%f")) {
        if (!skip(text, "[")) malformed("missing '[' after '%f'");
        items_.push_back({Kind::frontier, read_set(text)});
    } else if (text.size() > 1 && text[0] == '%' && text[1] >= '0' && text[1] <= '9') {
        const auto capture = static_cast<std::size_t>(text[1] - '1');
        if (capture >= captures_.size() || std::ranges::count(unclosed_, capture) > 0) {
            malformed("no capture " + std::string(text.substr(0, 2)));
        }
        items_.push_back({.kind = Kind::same_as, .capture = capture});
        refers_back_ = true;
        text.remove_prefix(2);
    } else {
        add_class(text);
    }
}

void Pattern::add_capture(std::string_view& text) {
    if (skip(text, ")")) {
        if (unclosed_.empty()) malformed("missing '('");
        items_.push_back({.kind = Kind::close, .capture = unclosed_.back()});
        return unclosed_.pop_back();
    }
    if (captures_.size() == max_captures) malformed("too many captures");
    text.remove_prefix(1);
    unclosed_.push_back(captures_.size());
    items_.push_back({.kind = Kind::open, .capture = captures_.size()});
    captures_.push_back({.is_position = text.starts_with(')')});
}

void Pattern::add_class(std::string_view& text) {
    const char first = take(text, "");
    CharSet chars = between(first, first);
    if (first == '.') chars.set();
    if (first == '[') chars = read_set(text);
    if (first == '%') chars = escaped(take(text, "ends with '%'"));

    Kind kind = Kind::one;
    if (text.starts_with('+')) items_.push_back({Kind::one, chars});
    if (skip(text, "+") || skip(text, "*")) {
        kind = Kind::greedy;
    } else if (skip(text, "-")) {
        kind = Kind::lazy;
    } else if (skip(text, "?")) {
        kind = Kind::optional;
    }
    if (kind != Kind::one && ++repeats_ > max_repeats) malformed("too many repetitions");
    items_.push_back({kind, chars});
}

std::optional<std::size_t> Pattern::match(std::string_view subject, std::size_t start) {
    subject_ = subject;
    return match_from(0, start);
}

bool Pattern::accepts(const Item& item, std::size_t at) const {
    return at < subject_.size() && item.chars[static_cast<std::uint8_t>(subject_[at])];
}

// Captures need no undoing: a match that succeeds has passed every item, and set each anew.
std::optional<std::size_t> Pattern::match_from(std::size_t index, std::size_t at) {
    for (; index < items_.size(); ++index) {
        meter_(1);
        const Item& item = items_[index];
        if (item.kind == Kind::greedy || item.kind == Kind::lazy || item.kind == Kind::optional) {
            return match_repeat(index, at);
        }
        const std::optional<std::size_t> next = match_once(item, at);
        if (!next) return std::nullopt;
        at = *next;
    }
    return at;
}

std::optional<std::size_t> Pattern::match_repeat(std::size_t index, std::size_t at) {
    Item& item = items_[index];
    if (at >= item.failed_from && at <= item.failed_to) return std::nullopt;
    if (item.kind == Kind::lazy) {
        for (std::size_t next = at;; ++next) {
            if (const auto end = match_from(index + 1, next)) return end;
            if (accepts(item, next)) continue;
            note_failure(item, at, next);
            return std::nullopt;
        }
    }
    const std::size_t most = item.kind == Kind::optional ? 1 : subject_.size();
    std::size_t taken = 0;
    while (taken < most && accepts(item, at + taken)) ++taken;
    meter_(static_cast<std::int64_t>(taken / 4));
    for (std::size_t left = taken + 1; left-- > 0;) {
        if (const auto end = match_from(index + 1, at + left)) return end;
    }
    note_failure(item, at, at + taken);
    return std::nullopt;
}

// Whether the rest matches from a place does not depend on the way there, unless it refers to a
// capture. So a run is tried once, which makes the usual trim, "^%s*(.-)%s*$", linear.
void Pattern::note_failure(Item& item, std::size_t from, std::size_t to) const {
    if (refers_back_ || item.kind == Kind::optional) return;
    item.failed_from = from;
    item.failed_to = to;
}

std::optional<std::size_t> Pattern::match_once(const Item& item, std::size_t at) {
    const auto advance_if = [at](bool matches, std::size_t length) {
        return matches ? std::optional(at + length) : std::nullopt;
    };
    switch (item.kind) {
        case Kind::open: return captures_[item.capture].begin = at;
        case Kind::close: return captures_[item.capture].end = at;
        case Kind::end: return advance_if(at == subject_.size(), 0);
        case Kind::frontier: {
            // The subject has a zero beyond each end.
            const auto has = [&](std::size_t i) {
                return i < subject_.size() ? accepts(item, i) : item.chars.test(0);
            };
            return advance_if(!has(at - 1) && has(at), 0);
        }
        case Kind::same_as: {
            const auto [begin, end, is_position] = captures_[item.capture];
            meter_(static_cast<std::int64_t>((end - begin) / 16));
            const std::string_view earlier = subject_.substr(begin, end - begin);
            return advance_if(!is_position && subject_.substr(at).starts_with(earlier),
                              end - begin);
        }
        case Kind::balanced: {
            if (!subject_.substr(at).starts_with(item.opener)) return std::nullopt;
            std::size_t length = 1, depth = 1;
            for (; depth > 0 && at + length < subject_.size(); ++length) {
                const char c = subject_[at + length];
                depth = c == item.closer ? depth - 1 : depth + (c == item.opener ? 1 : 0);
            }
            meter_(static_cast<std::int64_t>(length / 4));
            return advance_if(depth == 0, length);
        }
        default: return advance_if(accepts(item, at), 1);
    }
}

}  // namespace fulcrum::lua
