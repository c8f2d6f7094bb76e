#include <fulcrum/scripted/lua_data.hpp>

#include <algorithm>
#include <cmath>

#include "scripted/data_reader.hpp"

namespace fulcrum::scripted {
namespace {

using lua::fail, lua::push, lua::StackValue;

class DataWriter {
public:
    DataWriter(const StackValue& root, std::size_t max_bytes)
        : lua_(root.lua), name_(root.name), max_bytes_(max_bytes) {
        constexpr std::size_t usual_bytes = 128;
        out.reserve(usual_bytes);
        luaL_checkstack(lua_, 4 * max_data_depth, nullptr);
        write(lua_absindex(lua_, root.index));
    }

    Bytes out;

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        std::string path = name_;
        for (const int key : std::span(keys_).first(depth_)) {
            const bool is_name = lua_type(lua_, key) == LUA_TSTRING;
            const std::string text = luaL_tolstring(lua_, key, nullptr);
            path += is_name ? '.' + text : '[' + text + ']';
        }
        fail(lua_, path + ' ' + cause);
    }

    void put(Tag tag) { out.push_back(static_cast<std::uint8_t>(tag)); }

    void put(double real) {
        if (std::isnan(real)) refuse("is not a number (NaN)");
        append_word(out, std::bit_cast<std::uint64_t>(real));
    }

    void write(int index) {
        lua::charge(lua_, 4);
        switch (lua_type(lua_, index)) {
            case LUA_TBOOLEAN: put(lua_toboolean(lua_, index) != 0 ? Tag::yes : Tag::no); break;
            case LUA_TNUMBER: write_number(index); break;
            case LUA_TSTRING:
                put(Tag::text);
                append_whole(out, lua_rawlen(lua_, index));
                append(out, as_bytes(lua::view(lua_, index)));
                break;
            case LUA_TLIGHTUSERDATA: write_body(lua::to_handle(lua_, index)); break;
            case LUA_TTABLE: write_table(index); break;
            default: refuse(std::string("is a ") + luaL_typename(lua_, index) + ", not plain data");
        }
        if (out.size() <= max_bytes_) return;
        fail(lua_, std::string(name_) + " may take at most " + std::to_string(max_bytes_) +
                       " bytes; a number takes up to 9, a vector 25, and a key 2 and its length");
    }

    void write_number(int index) {
        if (lua_isinteger(lua_, index) == 0) return put(Tag::real), put(lua_tonumber(lua_, index));
        const lua_Integer value = lua_tointeger(lua_, index);
        put(Tag::integer);
        append_whole(out, static_cast<std::uint64_t>(value) << 1 ^ (value < 0 ? UINT64_MAX : 0));
    }

    void write_body(lua::Handle handle) {
        if (handle.kind != lua::Handle::Kind::body) {
            refuse("is a player or a joint, which a controller cannot know");
        }
        put(Tag::body);
        append_whole(out, handle.index);
        append_whole(out, handle.generation);
    }

    bool write_vector(int index, Tag tag) {
        std::array<double, 4> all{};
        const auto parts = std::span(all).first(tag == Tag::vec ? 3 : 4);
        if (!lua::read_vector(lua_, lua::Sandbox::of(lua_).vector_types, index, parts))
            return false;
        put(tag);
        for (const double part : parts) put(part);
        return true;
    }

    void write_table(int table) {
        if (write_vector(table, Tag::vec) || write_vector(table, Tag::quat)) return;
        if (depth_ == keys_.size()) refuse("is nested too deeply, or holds itself");
        std::size_t count = 0;
        lua_Integer highest = 0;
        bool is_list = true;
        for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1), ++count) {
            lua::charge(lua_, 1);
            if (lua_istable(lua_, -2)) refuse("has a table for a key");
            is_list = is_list && lua_isinteger(lua_, -2) != 0 && lua_tointeger(lua_, -2) > 0;
            if (is_list) highest = std::max(highest, lua_tointeger(lua_, -2));
        }
        is_list = is_list && count > 0 && static_cast<std::uint64_t>(highest) == count;
        put(is_list ? Tag::list : Tag::table);
        append_whole(out, count);
        keys_[depth_++] = lua_gettop(lua_) + 1;
        is_list ? write_items(table, highest) : write_entries(table, count);
        --depth_;
    }

    void write_items(int table, lua_Integer count) {
        for (lua_Integer i = 1; i <= count; ++i, lua_pop(lua_, 2)) {
            lua_pushinteger(lua_, i);
            lua_rawgeti(lua_, table, i);
            write(lua_gettop(lua_));
        }
    }

    /// In the order of their bytes, since Lua's own follows a table's history.
    void write_entries(int table, std::size_t count) {
        const std::size_t start = out.size();
        std::vector<std::pair<std::size_t, std::size_t>> entries;  // Each one's start and size.
        entries.reserve(count);
        for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
            const std::size_t before = out.size();
            write(lua_gettop(lua_) - 1);
            write(lua_gettop(lua_));
            entries.emplace_back(before - start, out.size() - before);
        }
        if (count < 2) return;
        const std::string written(as_text(ByteView(out).subspan(start)));
        const auto bytes_of = [&](const auto& entry) {
            return std::string_view(written).substr(entry.first, entry.second);
        };
        std::ranges::sort(entries, {}, bytes_of);
        out.resize(start);
        for (const auto& entry : entries) append(out, as_bytes(bytes_of(entry)));
    }

    lua_State* lua_;
    const char* name_;
    std::size_t max_bytes_;
    std::array<int, max_data_depth> keys_{};  ///< Where the stack holds those on the way here.
    std::size_t depth_ = 0;
};

void push_value(lua_State* lua, DataReader& in, int depth) {
    switch (const Tag tag = in.tag(depth)) {
        case Tag::no:
        case Tag::yes: push(lua, tag == Tag::yes); break;
        case Tag::integer: push(lua, in.integer()); break;
        case Tag::real: push(lua, in.real()); break;
        case Tag::text: push(lua, in.text()); break;
        case Tag::body: push(lua, in.body()); break;
        case Tag::vec:
        case Tag::quat: {
            const auto [x, y, z, w] = in.components(tag);
            tag == Tag::vec ? push(lua, DVec3{x, y, z}) : push(lua, lua::Rotation{x, y, z, w});
            break;
        }
        case Tag::list:
        case Tag::table: {
            const auto count = static_cast<int>(in.count());
            lua_createtable(lua, tag == Tag::list ? count : 0, tag == Tag::list ? 0 : count);
            for (int i = 1; i <= count && in.ok(); ++i) {
                tag == Tag::list ? void(push(lua, i)) : push_value(lua, in, max_data_depth);
                push_value(lua, in, depth + 1);
                lua_rawset(lua, -3);
            }
        }
    }
}

}  // namespace

Bytes to_data(const StackValue& value, std::size_t max_bytes) {
    return value.given() ? DataWriter(value, max_bytes).out : Bytes();
}

Bytes table_to_data(const StackValue& table, std::size_t max_bytes) {
    if (!lua_istable(table.lua, table.index)) table.refuse("a table");
    Bytes data = to_data(table, max_bytes);
    const bool is_empty = data[0] == static_cast<std::uint8_t>(Tag::table) && data[1] == 0;
    if (is_empty) data.clear();
    return data;
}

int push_data(lua_State* lua, ByteView data) {
    if (data.empty()) return lua::push_nil(lua);
    lua::charge_bytes(lua, data.size());
    luaL_checkstack(lua, 4 * max_data_depth, nullptr);
    DataReader in(data);
    push_value(lua, in, 0);
    if (!in.ok()) fail(lua, "a controller's data is malformed");
    return 1;
}

int push_table(lua_State* lua, ByteView data) {
    data.empty() ? lua_newtable(lua) : void(push_data(lua, data));
    if (!lua_istable(lua, -1)) fail(lua, "a controller's data is malformed");
    return 1;
}

}  // namespace fulcrum::scripted
