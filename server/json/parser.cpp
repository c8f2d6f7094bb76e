#include <algorithm>
#include <vector>

#include <nlohmann/json.hpp>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/json/document.hpp>

namespace fulcrum::json {
namespace {

using Json = nlohmann::json;

/// Lets the builder see how far the parser has read, which the parser does not tell.
struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char** position;

    reference operator*() const { return **position; }
    Cursor& operator++() {
        ++*position;
        return *this;
    }
    friend bool operator==(Cursor a, Cursor b) { return *a.position == *b.position; }
};

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// A few characters either side of the last one that was read, from its line.
std::string excerpt(std::string_view text, std::size_t position) {
    constexpr std::size_t reach = 20;
    const std::size_t last = std::max<std::size_t>(position, 1) - 1;
    const std::size_t line = text.substr(0, last).rfind('\n') + 1;
    const std::size_t from = std::max(line, last - std::min(last, reach));
    std::string shown(text.substr(from, std::min(text.find('\n', last), last + reach) - from));
    std::erase_if(shown, [](char c) { return static_cast<std::uint8_t>(c) >= 0x80; });
    return shown.erase(0, shown.find_first_not_of(" \t"));
}

/// Words the parser's complaint for the person who typed the text. It stopped at `position`.
std::string explain(std::string_view text, std::size_t position, std::string_view token,
                    std::string_view complaint) {
    const std::string_view read = text.substr(0, position);
    const auto says = [&](std::string_view words) {
        return complaint.find(words) != std::string_view::npos;
    };
    if (says("number overflow")) return "the number " + in_quotes(token) + " is too large";
    if (says("UTF-8")) return "the text is not UTF-8; save the file as UTF-8";
    if (says("unexpected end of input")) return "the file ends too soon";
    if (read.ends_with('\'') || read.ends_with('\xe2')) {
        return "JSON takes only plain ASCII marks here, and straight double quotes round text";
    }
    const std::size_t comma = read.rfind(',');
    const bool between_digits = comma != std::string_view::npos && comma > 0 &&
                                comma + 1 < read.size() && is_digit(read[comma - 1]) &&
                                is_digit(read[comma + 1]);
    if (between_digits && says("object key")) {
        return "a comma inside a number; write it with a decimal point and no thousands marks";
    }
    const std::string near = ", near " + in_quotes(excerpt(text, position));
    if (says("after backslash") || says("'\\u' must be followed")) {
        return "a backslash in text starts an escape; write a path with / instead" + near;
    }
    if ((says("expected '}'") || says("expected ']'")) && !says("unexpected ':'") &&
        !says("unexpected '}'") && !says("unexpected ']'") && !says("invalid")) {
        return "a comma is missing before this" + near;
    }
    if (says("invalid literal")) {
        return "expected a number, text in double quotes, true, false, null, [ or {" + near;
    }
    // The rest read "[id] parse error at line L, column C: syntax error while ...; last read: ...".
    const std::string_view cause = complaint.substr(complaint.find(": ") + 2);
    return std::string(cause.substr(0, cause.find("; last read"))) + near;
}

/// Takes the parser's events, and lays them out as nodes.
class Builder {
public:
    Builder(Document& document, std::string_view text, const Stream& stream)
        : document_(document),
          stream_(stream),
          text_(text),
          read_(text.data()),
          counted_(text.data()) {}

    Cursor cursor() { return {&read_}; }

    bool null() { return add({.kind = Kind::null}); }
    bool boolean(bool value) { return add({.kind = Kind::boolean, .integer = value ? 1 : 0}); }
    bool number_integer(std::int64_t value) {
        return add({.kind = Kind::integer, .integer = value});
    }
    bool number_unsigned(std::uint64_t value) {
        const auto bits = static_cast<std::int64_t>(value);
        return bits >= 0 ? number_integer(bits)
                         : add({.kind = Kind::real, .wide = true, .integer = bits});
    }
    bool number_float(double value, const std::string& /*digits*/) {
        return add({.kind = Kind::real, .real = value});
    }
    bool string(const std::string& text) { return add({.kind = Kind::text, .range = keep(text)}); }
    static bool binary(const Json::binary_t& /*bytes*/) { return false; }

    bool key(const std::string& text) {
        document_.nodes.push_back({.kind = Kind::key, .line = line(), .range = keep(text)});
        stream_next_ = open_.size() == 1 && stream_.on_item && text == stream_.key;
        return true;
    }
    bool start_object(std::size_t /*size*/) { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) {
        if (stream_next_ && open_.size() == 1 && document_.streamed == UINT32_MAX) {
            document_.streamed = node_count();
            texts_before_stream_ = document_.texts.size();
        }
        return open(Kind::list);
    }
    bool end_object() {
        refuse_repeated_keys({document_, open_.back()});
        return close();
    }
    bool end_array() {
        if (open_.back() == document_.streamed) document_.nodes[open_.back()].range.size = 0;
        return close();
    }

    bool parse_error(std::size_t /*position*/, const std::string& token,
                     const Json::exception& error) {
        refuse(explain(text_, static_cast<std::size_t>(read_ - text_.data()), token, error.what()));
    }

private:
    [[nodiscard]] std::uint32_t node_count() const { return document_.nodes.size(); }

    /// Leaves out the last character, which the parser reads to find the end of a number.
    std::uint32_t line() {
        for (; counted_ + 1 < read_; ++counted_) line_ += *counted_ == '\n' ? 1 : 0;
        return line_;
    }

    [[noreturn]] void refuse(const std::string& cause) {
        throw InputError(document_.origin + ':' + std::to_string(line()), cause);
    }

    Node::Range keep(const std::string& text) {
        const auto offset = static_cast<std::uint32_t>(document_.texts.size());
        document_.texts += text;
        return {.size = static_cast<std::uint32_t>(text.size()), .at = offset};
    }

    void push(Node node) {
        if (!open_.empty()) ++document_.nodes[open_.back()].range.size;
        node.line = line();
        document_.nodes.push_back(node);
    }

    bool add(const Node& node) {
        push(node);
        return finish_value();
    }

    bool open(Kind kind) {
        if (open_.size() == max_nesting) {
            refuse("lists and objects are nested more than " + std::to_string(max_nesting) +
                   " deep");
        }
        push({.kind = kind, .range = {.size = 0, .at = UINT32_MAX}});
        open_.push_back(node_count() - 1);
        return true;
    }

    bool close() {
        document_.nodes[open_.back()].range.at = node_count();
        open_.pop_back();
        return finish_value();
    }

    bool finish_value() {
        if (open_.empty() || open_.back() != document_.streamed) return true;
        stream_.on_item({document_, document_.streamed + 1});
        document_.nodes.truncate(document_.streamed + 1);
        document_.texts.resize(texts_before_stream_);
        return true;
    }

    void refuse_repeated_keys(Value object) {
        members_.clear();
        for (const Value member : object.members()) members_.push_back(member);
        const auto order = [](Value v) { return std::pair(v.key(), v.line()); };
        std::ranges::sort(members_, {}, order);
        const auto twin = std::ranges::adjacent_find(members_, {}, &Value::key);
        if (twin == members_.end()) return;
        twin[1].refuse("the key stands twice; it is also on line " + std::to_string(twin->line()));
    }

    Document& document_;
    const Stream& stream_;
    std::string_view text_;
    const char* read_;
    const char* counted_;
    std::uint32_t line_ = 1;
    std::vector<std::uint32_t> open_;  ///< The lists and objects that have yet to end.
    std::vector<Value> members_;
    std::size_t texts_before_stream_ = 0;
    bool stream_next_ = false;
};

}  // namespace

void tidy_json(std::string& text, const std::string& origin) {
    normalize_text(text);
    constexpr std::size_t none = std::string::npos;
    const auto blank = [&](std::size_t from, std::size_t to) {
        for (; from < to; ++from) text[from] = text[from] == '\n' ? '\n' : ' ';
    };
    const auto refusal = [&](std::size_t at, const char* cause) {
        const auto line = std::ranges::count(std::string_view(text).substr(0, at), '\n') + 1;
        return InputError(origin + ':' + std::to_string(line), cause);
    };
    std::size_t comma = none;  // The last token, if that is a comma after a value.
    char previous = ',';
    // Through a view, since a write to the text would make each turn load its size again.
    const std::string_view all = text;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const char c = all[i];
        if (c >= '0' && c <= ':') {
            comma = none, previous = c;
            continue;
        }
        if (c == ' ' || c == '\n' || c == '\t') continue;
        if (c == '/' && text[i + 1] == '/') {
            blank(i, std::min(text.find('\n', i), text.size()));
        } else if (c == '/' && text[i + 1] == '*') {
            const std::size_t end = text.find("*/", i + 2);
            if (end == none) throw refusal(i, "this comment never ends");
            blank(i, end + 2);
        } else if (c == '\0') {
            // The parser would take it for the end. Only padding may follow.
            if (text.find_first_not_of(std::string_view("\0 \n", 3), i) == none) break;
            throw refusal(i, "the text holds a zero byte; is the file damaged, or not JSON?");
        } else if (c == '\xc2' && text[i + 1] == '\xa0') {
            blank(i, i + 2);
        } else {
            if (c == '"') {
                for (++i; i < all.size() && all[i] != '"'; ++i) {
                    if (all[i] == '\\') ++i;
                }
            }
            if ((c == ']' || c == '}') && comma != none) text[comma] = ' ';
            comma = c == ',' && previous != ',' && previous != '[' && previous != '{' ? i : none;
            previous = c;
        }
    }
}

Document parse_json(std::string text, std::string origin, const Stream& stream) {
    if (text.size() > max_file_bytes) throw InputError(origin, "is larger than 1 GiB");
    tidy_json(text, origin);
    if (text.find_first_not_of(" \t\n") == std::string::npos) throw InputError(origin, "is empty");

    Document document{.origin = std::move(origin)};
    Builder builder(document, text, stream);
    const char* end = text.data() + text.size();
    Json::sax_parse(builder.cursor(), Cursor{&end}, &builder);
    return document;
}

}  // namespace fulcrum::json
