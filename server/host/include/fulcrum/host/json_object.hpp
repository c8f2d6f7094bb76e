#pragma once

#include <concepts>
#include <string>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/json/writer.hpp>

namespace fulcrum::host {

/// Text that is JSON already. Empty stands for null.
struct Json {
    std::string text;
};

/// Writes an object, member by member.
class JsonObject {
public:
    template <class T>
    JsonObject& add(std::string_view key, const T& value) {
        text_ += text_.empty() ? '{' : ',';
        append_text(key);
        text_ += ':';
        if constexpr (std::same_as<T, Json>) {
            text_ += value.text.empty() ? "null" : value.text;
        } else if constexpr (std::same_as<T, JsonObject>) {
            text_ += value.json().text;
        } else if constexpr (std::same_as<T, bool>) {
            text_ += value ? "true" : "false";
        } else if constexpr (std::integral<T>) {
            text_ += std::to_string(value);
        } else if constexpr (std::convertible_to<T, std::string_view>) {
            append_text(value);
        } else {
            append_json(text_, value);
        }
        return *this;
    }

    /// Adds `members`, which are JSON already, and must not be empty.
    JsonObject& splice(std::string_view members) {
        (text_ += text_.empty() ? '{' : ',') += members;
        return *this;
    }

    /// Adds each of a map's values, which are JSON already, under its key.
    template <class Map>
    JsonObject& add_all(const Map& members) {
        for (const auto& [key, value] : members) add(key, Json{value});
        return *this;
    }

    [[nodiscard]] Json json() const { return {text_.empty() ? "{}" : text_ + '}'}; }

private:
    /// A script's strings may hold any bytes, and JSON may not.
    void append_text(std::string_view text) { append_json(text_, printable(text, text.size())); }

    std::string text_;
};

/// The list of what `write` makes of each item.
template <class Items, class Write>
Json json_list(const Items& items, const Write& write) {
    std::string text = "[";
    for (const auto& item : items) (text += text.size() > 1 ? "," : "") += write(item).text;
    return {text + ']'};
}

}  // namespace fulcrum::host
