#include <fulcrum/script/copy_writes.hpp>

#include <algorithm>

namespace fulcrum::lua {
namespace {

constexpr std::size_t longest_line = 500;
constexpr std::string_view letters =
    ".abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// The line without its comment and the text of its strings.
std::string code_of(std::string_view line) {
    std::string code;
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string_view rest = line.substr(i);
        if (quote != 0) {
            if (line[i] == quote) quote = 0;
            if (line[i] == '\\') ++i;
        } else if (rest.starts_with("--") || rest.starts_with("[[") || rest.starts_with("[=")) {
            break;
        } else {
            if (line[i] == '"' || line[i] == '\'') quote = line[i];
            code += line[i];
        }
    }
    return code;
}

/// The names and dots with which `code` ends, as in "player.body.position.y".
std::string_view last_path(std::string_view code) {
    return code.substr(code.find_last_not_of(letters) + 1);
}

/// Takes the last name and its dot off a path. Empty if it has no dot.
std::string_view take_field(std::string_view& path) {
    const std::size_t dot = path.rfind('.');
    if (dot == std::string_view::npos) return {};
    const std::string_view field = path.substr(dot);
    path = path.substr(0, dot);
    return field;
}

bool has_one_holder(std::string_view code, std::string_view holder, std::string_view field) {
    if (code.find(field) == code.rfind(field)) return true;
    // After a call or an index, the same names may lead to other things.
    if (holder.empty() || holder.starts_with('.')) return false;
    for (auto at = code.find(field); at != std::string_view::npos; at = code.find(field, at + 1)) {
        if (last_path(code.substr(0, at)) != holder) return false;
    }
    return true;
}

void find_in_line(std::string_view code, int line, CopyWrites& found) {
    for (auto at = code.find('='); at != std::string_view::npos; at = code.find('=', at + 1)) {
        if (code.substr(at).starts_with("==")) continue;
        std::string_view target = code.substr(0, at);
        target = last_path(target.substr(0, target.find_last_not_of(" \t") + 1));
        take_field(target);
        const std::string_view field = take_field(target);
        if (field.size() > 1 && field != ".extras" && has_one_holder(code, target, field)) {
            found.emplace(line, field.substr(1));
        }
    }
}

}  // namespace

CopyWrites find_copy_writes(std::string_view source) {
    CopyWrites found;
    for (int line = 1; !source.empty(); ++line) {
        const std::string_view text = source.substr(0, source.find('\n'));
        if (text.size() <= longest_line) find_in_line(code_of(text), line, found);
        source.remove_prefix(std::min(text.size() + 1, source.size()));
    }
    return found;
}

}  // namespace fulcrum::lua
