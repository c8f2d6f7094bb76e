// string.find, match, gmatch and gsub, on patterns whose work is charged for.
#include <fulcrum/script/values.hpp>

#include "script/pattern.hpp"

namespace fulcrum::lua {
namespace {

/// One pattern being sought in one subject.
class Search {
public:
    enum class Syntax : std::uint8_t { anchorable, unanchorable, plain };

    Search(lua_State* lua, std::string_view subject, std::string_view pattern, Syntax syntax)
        : lua_(lua),
          subject_(subject),
          anchored_(syntax == Syntax::anchorable && pattern.starts_with('^')),
          pattern_(pattern.substr(anchored_ ? 1 : 0), syntax == Syntax::plain,
                   [lua](std::int64_t steps) { charge(lua, steps); }) {}

    /// Finds the next match, passing over one that ends where the one before it did.
    bool advance(std::size_t from, std::size_t last_end = SIZE_MAX) {
        for (begin = from; begin <= subject_.size(); ++begin) {
            end = pattern_.match(subject_, begin).value_or(last_end);
            if (end != last_end) return true;
            if (anchored_) break;
        }
        return false;
    }

    [[nodiscard]] bool anchored() const { return anchored_; }
    [[nodiscard]] std::string_view whole() const { return subject_.substr(begin, end - begin); }
    [[nodiscard]] std::size_t capture_count() const { return pattern_.captures().size(); }

    /// A pattern with no captures has the whole match as its first.
    void push_capture(std::size_t index) const {
        if (index >= std::max<std::size_t>(capture_count(), 1)) {
            fail(lua_, "invalid capture index %" + std::to_string(index + 1) + " in replacement");
        }
        const auto [from, to, is_position] =
            capture_count() == 0 ? Pattern::Capture{begin, end} : pattern_.captures()[index];
        is_position ? push(lua_, from + 1) : push(lua_, subject_.substr(from, to - from));
    }

    [[nodiscard]] int push_captures() const {
        const std::size_t count = std::max<std::size_t>(capture_count(), 1);
        luaL_checkstack(lua_, static_cast<int>(count), "too many captures");
        for (std::size_t i = 0; i < count; ++i) push_capture(i);
        return static_cast<int>(count);
    }

    std::size_t begin = 0, end = 0;

private:
    lua_State* lua_;
    std::string_view subject_;
    bool anchored_;
    Pattern pattern_;
};

/// The third argument counts from 1, or back from the end.
std::size_t start_of(lua_State* lua, std::string_view subject) {
    const lua_Integer start = luaL_optinteger(lua, 3, 1);
    if (start >= 0) return static_cast<std::size_t>(std::max<lua_Integer>(start - 1, 0));
    return static_cast<std::size_t>(std::max<lua_Integer>(std::ssize(subject) + start, 0));
}

int find(lua_State* lua) {
    const std::string_view subject = text_argument(lua, 1), pattern = text_argument(lua, 2);
    const bool plain =
        lua_toboolean(lua, 4) != 0 || pattern.find_first_of("^$*+?.([%-") == std::string_view::npos;
    Search search(lua, subject, pattern,
                  plain ? Search::Syntax::plain : Search::Syntax::anchorable);
    if (!search.advance(start_of(lua, subject))) return push_nil(lua);
    push(lua, search.begin + 1);
    push(lua, search.end);
    return 2 + (search.capture_count() > 0 ? search.push_captures() : 0);
}

int match(lua_State* lua) {
    const std::string_view subject = text_argument(lua, 1);
    Search search(lua, subject, text_argument(lua, 2), Search::Syntax::anchorable);
    return search.advance(start_of(lua, subject)) ? search.push_captures() : push_nil(lua);
}

/// Its upvalues are the subject, the pattern, where to go on from, and where the last match ended.
int next_match(lua_State* lua) {
    const auto position = [lua](int upvalue) {
        return static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(upvalue)));
    };
    Search search(lua, view(lua, lua_upvalueindex(1)), view(lua, lua_upvalueindex(2)),
                  Search::Syntax::unanchorable);
    if (!search.advance(position(3), position(4))) return 0;
    push(lua, search.end);
    lua_copy(lua, -1, lua_upvalueindex(3));
    lua_copy(lua, -1, lua_upvalueindex(4));
    return search.push_captures();
}

int each_match(lua_State* lua) {
    const std::string_view subject = text_argument(lua, 1);
    // Any fault in the pattern shows here, and so not in `next_match`.
    const Search checked(lua, subject, text_argument(lua, 2), Search::Syntax::unanchorable);
    const std::size_t start = start_of(lua, subject);
    lua_settop(lua, 2);
    push(lua, start);
    push(lua, -1);
    lua_pushcclosure(lua, next_match, 4);
    return 1;
}

void check_length(lua_State* lua, const std::string& text) {
    if (text.size() <= max_string_bytes) return;
    fail(lua, "a string may hold at most " + std::to_string(max_string_bytes) + " bytes");
}

void expand(lua_State* lua, const Search& search, std::string_view form, std::string& out) {
    charge(lua, std::ssize(form));
    for (std::size_t i = 0; i < form.size(); ++i) {
        check_length(lua, out);
        if (form[i] != '%') {
            out += form[i];
            continue;
        }
        const char code = ++i < form.size() ? form[i] : '\0';
        if (code == '%') {
            out += '%';
        } else if (code == '0') {
            out += search.whole();
        } else if (code >= '1' && code <= '9') {
            search.push_capture(static_cast<std::size_t>(code - '1'));
            out += view(lua, -1);
            lua_pop(lua, 1);
        } else {
            fail(lua, "invalid use of '%' in replacement string");
        }
    }
}

void replace(lua_State* lua, const Search& search, std::string& out) {
    if (lua_isstring(lua, 3) != 0) return expand(lua, search, view(lua, 3), out);
    if (lua_istable(lua, 3)) {
        search.push_capture(0);
        lua_gettable(lua, 3);
    } else {
        lua_pushvalue(lua, 3);
        lua_call(lua, search.push_captures(), 1);
    }
    const bool keep = lua_toboolean(lua, -1) == 0;
    if (!keep && lua_isstring(lua, -1) == 0) {
        fail(lua, std::string("invalid replacement value (a ") + luaL_typename(lua, -1) + ')');
    }
    out += keep ? search.whole() : view(lua, -1);
    lua_pop(lua, 1);
}

int substitute(lua_State* lua) {
    const std::string_view subject = text_argument(lua, 1);
    Search search(lua, subject, text_argument(lua, 2), Search::Syntax::anchorable);
    luaL_argexpected(lua, lua_isstring(lua, 3) || lua_istable(lua, 3) || lua_isfunction(lua, 3), 3,
                     "string/function/table");
    const lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    std::string out;
    std::size_t copied = 0;
    lua_Integer count = 0;
    while (count < most && search.advance(copied, count == 0 ? SIZE_MAX : copied)) {
        charge(lua, 4);
        out += subject.substr(copied, search.begin - copied);
        replace(lua, search, out);
        check_length(lua, out);
        copied = search.end;
        ++count;
        if (search.anchored()) break;
    }
    push(lua, out += subject.substr(copied));
    push(lua, count);
    return 2;
}

constexpr std::array<Function, 4> functions{
    {{"find", find}, {"match", match}, {"gmatch", each_match}, {"gsub", substitute}}};

}  // namespace

void add_pattern_functions(lua_State* lua) {
    add_functions(lua, functions);
}

}  // namespace fulcrum::lua
