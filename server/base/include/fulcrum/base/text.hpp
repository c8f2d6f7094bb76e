// Text as editors save it, and the wording of messages about it.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace fulcrum {

/// Turns UTF-16 and UTF-32 into UTF-8, drops a byte-order mark, and ends every line with a line
/// feed. A character that cannot be decoded is left for the parser to refuse, with its line.
void normalize_text(std::string& text);

bool is_utf8(std::string_view text);
/// With a question mark for each byte that is not UTF-8, as file names and OBJ files may have.
std::string as_utf8(std::string_view text);

/// The one of `words` that `typed` is probably a misspelling of; empty if none is near.
std::string_view nearest_word(std::string_view typed, std::span<const std::string_view> words);

/// As in `; did you mean "mode"?`, or empty.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> words);

/// In quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// As in "a, b or c".
std::string one_of(std::span<const std::string_view> words);

}  // namespace fulcrum
