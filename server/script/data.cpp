#include <fulcrum/script/data.hpp>

#include <bit>
#include <unordered_map>
#include <unordered_set>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/json/fields.hpp>
#include <fulcrum/json/writer.hpp>
#include <fulcrum/script/default_tables.hpp>

namespace fulcrum::lua {
namespace {

using json::Kind;
using json::Value;

constexpr int max_depth = 100;
constexpr std::size_t max_json_bytes = std::size_t{4} << 20;
constexpr std::size_t max_saved_bytes = std::size_t{256} << 20;

/// Writes the value on top of the stack, in any form, and pops it.
class Writer {
public:
    enum class Form : std::uint8_t { json, saved, saved_state, salvaged_state };

    Writer(const StackValue& root, Form form, EmptyTable empty = EmptyTable::list)
        : lua_(root.lua),
          name_(root.name),
          exact_(form != Form::json),
          names_defaults_(form >= Form::saved_state),
          salvages_(form == Form::salvaged_state),
          empty_(empty) {
        lua_pushvalue(lua_, root.index);
        write();
    }

    std::string out;

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        std::string path = name_;
        for (const int key : std::span(keys_).first(std::min<std::size_t>(keys_.size(), 8))) {
            const bool is_name = lua_type(lua_, key) == LUA_TSTRING;
            const std::string text = luaL_tolstring(lua_, key, nullptr);
            path += is_name ? '.' + text : '[' + text + ']';
            lua_pop(lua_, 1);
        }
        fail(lua_, path + ' ' + cause);
    }

    void write() {
        charge(lua_, 8);
        if (out.size() > (exact_ ? max_saved_bytes : max_json_bytes)) refuse("is too large");
        switch (lua_type(lua_, -1)) {
            case LUA_TNIL: out += "null"; break;
            case LUA_TBOOLEAN: out += lua_toboolean(lua_, -1) != 0 ? "true" : "false"; break;
            case LUA_TNUMBER: write_number(); break;
            case LUA_TSTRING: write_text(view(lua_, -1)); break;
            case LUA_TLIGHTUSERDATA: write_handle(to_handle(lua_, -1)); break;
            case LUA_TTABLE: write_table(); break;
            default: refuse(std::string("is a ") + luaL_typename(lua_, -1) + ", not plain data");
        }
        lua_pop(lua_, 1);
    }

    void write_number() {
        const double real = lua_tonumber(lua_, -1);
        if (lua_isinteger(lua_, -1) != 0) {
            out += std::to_string(lua_tointeger(lua_, -1));
        } else if (exact_) {
            out += R"(["float",)" + std::to_string(std::bit_cast<std::int64_t>(real)) + ']';
        } else {
            append_json(out, real);
        }
    }

    void write_text(std::string_view text) {
        charge_bytes(lua_, text.size());
        if (is_utf8(text)) return append_json(out, text);
        if (!exact_) refuse("is not UTF-8");
        out += R"(["bytes",[)";
        for (const char c : text) out += std::to_string(static_cast<std::uint8_t>(c)) + ',';
        out.back() = ']';
        out += ']';
    }

    void write_handle(Handle handle) {
        if (!exact_) {
            out += std::to_string(handle.id());
            return;
        }
        append_json(out += '[', handle_kinds[static_cast<std::size_t>(handle.kind)]);
        out += ',' + std::to_string(handle.index) + ',' + std::to_string(handle.generation) + ']';
    }

    void write_table() {
        if (std::ssize(keys_) >= max_depth) refuse("is nested too deeply, or holds itself");
        luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
        const int table = lua_gettop(lua_);
        const bool is_vec = has_type(lua_, table, vec_type);
        const bool is_quat = has_type(lua_, table, quat_type);
        if (exact_) {
            const auto [seen, is_new] = seen_.emplace(lua_topointer(lua_, table), seen_.size() + 1);
            if (!is_vec && !is_quat && !salvages_ && lua_getmetatable(lua_, table) != 0) {
                refuse("has a metatable, so it is not plain data");
            }
            if (!is_new) {
                out += R"(["seen",)" + std::to_string(seen->second) + ']';
                return;
            }
            if (names_defaults_ && push_default_path(lua_, table)) {
                out += R"(["default",)";
                write_text(view(lua_, -1));
            } else {
                append_json(out += '[', is_vec ? vec_type : (is_quat ? quat_type : "table"));
            }
            lua_settop(lua_, table);
            write_entries(table, push_sorted_keys(lua_, table), Layout::alternating);
            out += ']';
        } else if (is_vec) {
            append_json(out, StackValue{lua_, table, name_}.point());
        } else if (is_quat) {
            append_json(out, StackValue{lua_, table, name_}.rotation());
        } else {
            const lua_Integer count = push_sorted_keys(lua_, table);
            const bool listed = count > 0 ? is_list(count) : empty_ == EmptyTable::list;
            out += listed ? '[' : '{';
            write_entries(table, count, listed ? Layout::list : Layout::object);
            out += listed ? ']' : '}';
        }
    }

    /// Whether the keys on top of the stack are 1 to `count`.
    [[nodiscard]] bool is_list(lua_Integer count) const {
        for (lua_Integer i = 1; i <= count; ++i) {
            lua_rawgeti(lua_, -1, i);
            const bool in_place = lua_isinteger(lua_, -1) != 0 && lua_tointeger(lua_, -1) == i;
            lua_pop(lua_, 1);
            if (!in_place) return false;
        }
        return true;
    }

    /// Whether the key on top of the stack, or its value, cannot be saved.
    [[nodiscard]] bool is_unsavable(int table) const {
        lua_pushvalue(lua_, -1);
        lua_rawget(lua_, table);
        bool found = false;
        for (const int index : {-1, -2}) {
            const int type = lua_type(lua_, index);
            found |= type == LUA_TFUNCTION || type == LUA_TTHREAD || type == LUA_TUSERDATA ||
                     (type == LUA_TTABLE && std::ssize(keys_) >= max_depth);
        }
        lua_pop(lua_, 1);
        return found;
    }

    enum class Layout : std::uint8_t { list, object, alternating };

    /// Pops the table's sorted keys.
    void write_entries(int table, lua_Integer count, Layout layout) {
        keys_.push_back(table + 2);
        std::unordered_set<std::string> names;
        for (lua_Integer i = 1; i <= count; ++i) {
            lua_rawgeti(lua_, table + 1, i);
            if (salvages_ && is_unsavable(table)) {
                lua_pop(lua_, 1);
                continue;
            }
            if (i > 1 || layout == Layout::alternating) out += ',';
            const std::size_t start = out.size();
            if (layout != Layout::list) write_key(layout == Layout::object);
            // As do 1 and "1", or a body and a player with one id.
            if (layout == Layout::object && !names.insert(out.substr(start)).second) {
                refuse("is written in JSON as another key is");
            }
            lua_pushvalue(lua_, -1);
            lua_rawget(lua_, table);
            write();
            lua_pop(lua_, 1);
        }
        keys_.pop_back();
        lua_pop(lua_, 1);
    }

    void write_key(bool as_member) {
        if (as_member && lua_istable(lua_, -1)) refuse("has a table for its key");
        const char* quote = as_member && lua_type(lua_, -1) != LUA_TSTRING ? "\"" : "";
        out += quote;
        lua_pushvalue(lua_, -1);
        write();
        out.append(quote) += as_member ? ':' : ',';
    }

    lua_State* lua_;
    const char* name_;
    bool exact_;
    bool names_defaults_;
    bool salvages_;
    EmptyTable empty_;
    std::vector<int> keys_;  ///< Where the stack holds each key on the way to the value.
    std::unordered_map<const void*, std::size_t> seen_;
};

/// Pushes all but a list or an object.
void push_scalar(lua_State* lua, Value value) {
    switch (value.kind()) {
        case Kind::boolean: push(lua, value.boolean()); break;
        case Kind::integer: push(lua, std::stoll(value.dump())); break;
        case Kind::real: push(lua, value.number()); break;
        case Kind::text: push(lua, value.text()); break;
        default: push_nil(lua);
    }
}

void push_value(lua_State* lua, Value value) {
    luaL_checkstack(lua, 4, nullptr);
    const bool keyed = value.kind() == Kind::object;
    if (!keyed && value.kind() != Kind::list) return push_scalar(lua, value);
    lua_newtable(lua);
    for (lua_Integer place = 0; const Value child : keyed ? value.members() : value.items()) {
        keyed ? push(lua, child.key()) : push(lua, ++place);
        push_value(lua, child);
        lua_rawset(lua, -3);
    }
}

/// Lua keeps one copy of a short string only. A long one that stood in many places must again take
/// its memory once, or what fitted the quota when it was saved would not when it is read.
void push_shared(lua_State* lua, std::string_view text, int seen) {
    constexpr std::size_t longest_short_string = 40;
    push(lua, text);
    if (text.size() <= longest_short_string) return;
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, seen) != LUA_TNIL) return lua_replace(lua, -2);
    lua_copy(lua, -2, -1);
    lua_pushvalue(lua, -1);
    lua_rawset(lua, seen);
}

/// `seen` is where the stack holds a list of the tables so far, which also has the long strings.
void push_tagged(lua_State* lua, Value value, int seen, int into = 0) {
    constexpr std::array<std::string_view, 10> tags{"float",   "body",   "joint", "player",
                                                    "bytes",   "seen",   "table", vec_type,
                                                    quat_type, "default"};
    luaL_checkstack(lua, 4, nullptr);
    if (value.kind() == Kind::text) return push_shared(lua, value.text(), seen);
    if (value.kind() != Kind::list) return push_scalar(lua, value);
    Value::Children items = value.items();
    const auto next = [&] {
        if (items.size() == 0) value.refuse("is cut short");
        const Value item = *items;
        ++items;
        return item;
    };
    const std::size_t kind = json::word_among(next(), tags);
    const std::string_view tag = tags[kind];
    if (tag == "float") {
        push(lua, std::bit_cast<double>(std::stoll(next().dump())));
    } else if (tag == "bytes") {
        const std::vector<std::uint8_t> bytes = json::list_of(json::whole<std::uint8_t>())(next());
        push_shared(lua, std::string(bytes.begin(), bytes.end()), seen);
    } else if (tag == "seen") {
        lua_rawgeti(lua, seen, json::whole<std::uint32_t>(1)(next()));
    } else if (kind < handle_kinds.size()) {
        push(lua, Handle{static_cast<Handle::Kind>(kind),
                         json::whole<std::uint32_t>(0, (1 << 30) - 1)(next()),
                         json::whole<std::uint32_t>(1)(next())});
    } else {
        if (into != 0) {
            if (tag == "default") next();
            lua_pushvalue(lua, into);
            remove_data(lua, lua_gettop(lua));
        } else if (tag == "default") {
            push_tagged(lua, next(), seen);
            take_default_table(lua);
        } else {
            lua_newtable(lua);
            if (tag != "table") luaL_setmetatable(lua, tag == vec_type ? vec_type : quat_type);
        }
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, seen, static_cast<lua_Integer>(lua_rawlen(lua, seen)) + 1);
        while (items.size() > 0) {
            push_tagged(lua, next(), seen);
            push_tagged(lua, next(), seen);
            lua_rawset(lua, -3);
        }
    }
}

}  // namespace

std::string to_json(const StackValue& value, EmptyTable empty) {
    return value.given() ? Writer(value, Writer::Form::json, empty).out : std::string();
}

int push_json(lua_State* lua, std::string_view json) {
    if (json.empty()) return push_nil(lua);
    charge(lua, 100 + std::ssize(json));
    push_json_unmetered(lua, json);
    return 1;
}

void push_json_unmetered(lua_State* lua, std::string_view json) {
    const Result<json::Document> document =
        as_result([&] { return json::parse_json(std::string(json), "data"); });
    if (document) return push_value(lua, {document.value(), 0});
    push(lua, json);
}

std::string to_saved(const StackValue& value) {
    return value.given() ? Writer(value, Writer::Form::saved).out : std::string();
}

std::string to_saved_state(const StackValue& state) {
    return Writer(state, Writer::Form::saved_state).out;
}

std::string to_salvaged_state(const StackValue& state) {
    return Writer(state, Writer::Form::salvaged_state).out;
}

std::optional<std::string> to_saved_if_plain(lua_State* lua, int index) {
    std::optional<std::string> saved;
    index = lua_absindex(lua, index);
    const int top = lua_gettop(lua);
    const lua_CFunction save = [](lua_State* inner) {
        *static_cast<std::optional<std::string>*>(lua_touserdata(inner, 1)) =
            to_saved({inner, 2, "the value"});
        return 0;
    };
    lua_pushcfunction(lua, save);
    lua_pushlightuserdata(lua, &saved);
    lua_pushvalue(lua, index);
    if (lua_pcall(lua, 2, 0, 0) == LUA_ERRMEM) lua_error(lua);
    lua_settop(lua, top);
    return saved;
}

int push_saved(lua_State* lua, std::string_view saved, int into) {
    if (saved.empty()) return push_nil(lua);
    lua_newtable(lua);
    return or_fail(lua, as_result([&] {
                       const json::Document document =
                           json::parse_json(std::string(saved), "saved state");
                       push_tagged(lua, {document, 0}, lua_gettop(lua), into);
                       lua_remove(lua, -2);
                       return 1;
                   }));
}

std::string utf8_text(const StackValue& value) {
    std::string text = value.text();
    if (!is_utf8(text)) fail(value.lua, std::string(value.name) + " is not UTF-8");
    return text;
}

}  // namespace fulcrum::lua
