// Lua's patterns, as its manual defines them. Lua's own matcher can backtrack for hours with no
// way to stop it; this one reports its work as it goes.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace fulcrum::lua {

class Pattern {
public:
    /// Is told of steps taken, and throws to end the match.
    using Meter = std::function<void(std::int64_t steps)>;

    struct Capture {
        std::size_t begin = 0, end = 0;
        bool is_position = false;
    };

    /// A leading `^` is the caller's to handle. Throws `std::invalid_argument` if it is malformed.
    Pattern(std::string_view text, bool plain, Meter meter);

    /// Where a match that begins at `start` ends, if there is one. The subject must be the same
    /// in every call.
    std::optional<std::size_t> match(std::string_view subject, std::size_t start);
    /// Of the last match.
    [[nodiscard]] std::span<const Capture> captures() const { return captures_; }

private:
    using CharSet = std::bitset<256>;
    enum class Kind : std::uint8_t {
        one,
        greedy,
        lazy,
        optional,
        open,
        close,
        same_as,
        balanced,
        frontier,
        end
    };
    struct Item {
        Kind kind = Kind::one;
        CharSet chars{};
        std::size_t capture = 0;
        char opener = 0, closer = 0;
        /// Of a `*` or `-`: a run of the subject from anywhere in which no match is to be had.
        std::size_t failed_from = 1, failed_to = 0;
    };

    void add_item(std::string_view& text);
    void add_capture(std::string_view& text);
    void add_class(std::string_view& text);
    std::optional<std::size_t> match_from(std::size_t index, std::size_t at);
    std::optional<std::size_t> match_repeat(std::size_t index, std::size_t at);
    void note_failure(Item& item, std::size_t from, std::size_t to) const;
    std::optional<std::size_t> match_once(const Item& item, std::size_t at);
    [[nodiscard]] bool accepts(const Item& item, std::size_t at) const;

    Meter meter_;
    std::vector<Item> items_;
    std::vector<Capture> captures_;
    std::vector<std::size_t> unclosed_;
    std::size_t repeats_ = 0;
    bool refers_back_ = false;
    std::string_view subject_;
};

}  // namespace fulcrum::lua
