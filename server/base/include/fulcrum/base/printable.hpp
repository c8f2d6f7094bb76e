#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fulcrum {

/// Makes a stranger's text safe for a log or a terminal: control characters, those that set the
/// direction of writing, and bytes that are not UTF-8 become '?', and the result is cut between
/// characters to at most `max_size` bytes.
[[nodiscard]] std::string printable(std::string_view text, std::size_t max_size);

}  // namespace fulcrum
