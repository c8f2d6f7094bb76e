#include "room/lua/saving/saved_script.hpp"

#include <algorithm>
#include <charconv>

namespace fulcrum::lua {
namespace {

/// Takes what comes before `end`, and `end`, off the front. JSON escapes both tab and line end.
std::string_view take_until(std::string_view& text, char end) {
    const std::string_view front = text.substr(0, text.find(end));
    text.remove_prefix(std::min(front.size() + 1, text.size()));
    return front;
}

}  // namespace

std::optional<SavedScript> SavedScript::parse(std::string_view text) {
    SavedScript saved;
    const std::string_view number = take_until(text, ' ');
    if (std::from_chars(number.data(), number.data() + number.size(), saved.random_state).ec !=
        std::errc{}) {
        return {};
    }
    saved.state = take_until(text, '\n');
    while (!text.empty()) {
        std::string_view line = take_until(text, '\n');
        const std::string_view word = take_until(line, ' ');
        if (word == "extras") {
            saved.extras.emplace_back(line);
        } else if (word == "variables") {
            saved.variables_of = line;
        } else if (word == "defaults") {
            saved.default_keys = line;
        } else if (word == "answer") {
            const std::string_view question = take_until(line, '\t');
            saved.answers.emplace(question, line);
        } else {
            return {};
        }
    }
    return saved;
}

std::string SavedScript::text() const {
    std::string out = std::to_string(random_state) + ' ' + state;
    if (!variables_of.empty()) out.append("\nvariables ").append(variables_of);
    if (!default_keys.empty()) out.append("\ndefaults ").append(default_keys);
    for (const std::string& pair : extras) out.append("\nextras ").append(pair);
    for (const auto& [question, results] : answers) {
        out.append("\nanswer ").append(question).append("\t").append(results);
    }
    return out;
}

}  // namespace fulcrum::lua
