#include <fulcrum/script/values.hpp>

#include <algorithm>
#include <bit>
#include <tuple>

#include <fulcrum/base/text.hpp>

namespace fulcrum::lua {
namespace {

constexpr bool pointers_hold_handles = sizeof(void*) == sizeof(std::uint64_t);

std::uint64_t handle_bits(lua_State* lua, int index) {
    const auto address = std::bit_cast<std::uintptr_t>(lua_touserdata(lua, index));
    if constexpr (pointers_hold_handles) return address;
    const std::vector<std::uint64_t>& known = Sandbox::of(lua).handles;
    return address < known.size() ? known[address] : 0;
}

void push_handle_bits(lua_State* lua, std::uint64_t bits) {
    if constexpr (!pointers_hold_handles) {
        std::vector<std::uint64_t>& known = Sandbox::of(lua).handles;
        const auto place = static_cast<std::size_t>(std::ranges::find(known, bits) - known.begin());
        if (place == known.size()) known.push_back(bits);
        bits = place;
    }
    lua_pushlightuserdata(lua, std::bit_cast<void*>(static_cast<std::uintptr_t>(bits)));
}

constexpr std::array<const char*, 4> component_names{"x", "y", "z", "w"};

template <std::size_t Count>
int push_components(lua_State* lua, const std::array<double, Count>& components) {
    push_vector(lua, Sandbox::of(lua).vector_types, components);
    return 1;
}

/// From a table with the fields x, y and so on, or from a list.
template <std::size_t Count>
std::array<double, Count> read_components(const StackValue& value, const char* wanted) {
    lua_State* lua = value.lua;
    std::array<double, Count> components{};
    if (read_vector(lua, Sandbox::of(lua).vector_types, value.index, components)) return components;
    if (!lua_istable(lua, value.index)) value.refuse(wanted);
    const int table = lua_absindex(lua, value.index);
    const std::size_t listed = lua_rawlen(lua, table);
    if (listed != 0 && listed != Count) value.refuse(wanted);
    if (Count == 3 && has_type(lua, table, quat_type)) value.refuse(wanted);
    for (std::size_t i = 0; i < Count; ++i) {
        listed == 0 ? push(lua, component_names[i]) : push(lua, i + 1);
        if (lua_rawget(lua, table) != LUA_TNUMBER) value.refuse(wanted);
        components[i] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    return components;
}

}  // namespace

Handle to_handle(lua_State* lua, int index) {
    if (!lua_islightuserdata(lua, index)) return {};
    const auto bits = handle_bits(lua, index);
    return {static_cast<Handle::Kind>(bits >> 62), static_cast<std::uint32_t>(bits << 2 >> 34),
            static_cast<std::uint32_t>(bits)};
}

int push(lua_State* lua, Handle handle) {
    if (handle.generation == 0) return push_nil(lua);
    const std::uint64_t bits = static_cast<std::uint64_t>(handle.kind) << 62 |
                               std::uint64_t{handle.index} << 32 | handle.generation;
    push_handle_bits(lua, bits);
    return 1;
}

bool has_type(lua_State* lua, int index, const char* type) {
    if (lua_getmetatable(lua, index) == 0) return false;
    luaL_getmetatable(lua, type);
    const bool same = lua_rawequal(lua, -1, -2) != 0;
    lua_pop(lua, 2);
    return same;
}

int push_nil(lua_State* lua) {
    lua_pushnil(lua);
    return 1;
}

int push(lua_State* lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
    return 1;
}

int push(lua_State* lua, BodyId id) {
    return push(lua, Handle{Handle::Kind::body, id.index, id.generation});
}

int push(lua_State* lua, JointId id) {
    return push(lua, Handle{Handle::Kind::joint, id.index, id.generation});
}

int push(lua_State* lua, const DVec3& vector) {
    return push_components<3>(lua, {vector.x, vector.y, vector.z});
}

int push(lua_State* lua, Vec3 vector) {
    return push(lua, widen(vector));
}

int push(lua_State* lua, const Rotation& rotation) {
    return push_components<4>(lua, {rotation.x, rotation.y, rotation.z, rotation.w});
}

int push(lua_State* lua, Quat rotation) {
    return push(lua, Rotation{rotation.x, rotation.y, rotation.z, rotation.w});
}

int push_fluid(lua_State* lua, const FluidSample& fluid, BodyId zone) {
    lua_createtable(lua, 0, 6);
    set_field(lua, "body", zone);
    set_field(lua, "depth", fluid.depth);
    set_field(lua, "density", fluid.density);
    set_field(lua, "flow", fluid.flow);
    set_field(lua, "submerged", fluid.submerged);
    set_field(lua, "buoyancy", fluid.buoyancy);
    return 1;
}

void remove_keys(lua_State* lua, int table) {
    for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
}

void copy_entries(lua_State* lua, int from, int to) {
    for (lua_pushnil(lua); lua_next(lua, from) != 0;) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, to);
    }
}

void make_weak(lua_State* lua, const char* mode) {
    lua_createtable(lua, 0, 1);
    set_field(lua, "__mode", std::string_view(mode));
    lua_setmetatable(lua, -2);
}

bool is_rotation(lua_State* lua, int index) {
    if (!lua_istable(lua, index)) return false;
    if (std::array<double, 3> parts{};
        read_vector(lua, Sandbox::of(lua).vector_types, index, parts))
        return false;
    if (const std::size_t listed = lua_rawlen(lua, index); listed != 0) return listed == 4;
    index = lua_absindex(lua, index);
    lua_pushliteral(lua, "w");
    const bool has_w = lua_rawget(lua, index) == LUA_TNUMBER;
    lua_pop(lua, 1);
    return has_w && !has_type(lua, index, vec_type);
}

std::string_view view(lua_State* lua, int index) {
    std::size_t size = 0;
    const char* text = lua_tolstring(lua, index, &size);
    return {text, size};
}

std::string_view text_argument(lua_State* lua, int index) {
    luaL_checkstring(lua, index);
    return view(lua, index);
}

void StackValue::refuse(const std::string& wanted) const {
    const Handle::Kind kind = to_handle(lua, index).kind;
    std::string found = "a " + std::string(kind == Handle::Kind::none
                                               ? luaL_typename(lua, index)
                                               : handle_kinds[static_cast<std::size_t>(kind)]);
    if (!given()) found = "nil";
    if (lua_istable(lua, index))
        found = has_type(lua, index, quat_type) ? "a rotation" : "this table";
    if (lua_type(lua, index) == LUA_TSTRING) found = in_quotes(view(lua, index));
    fail(lua, std::string(name) + " must be " + wanted + ", not " + found);
}

bool StackValue::boolean() const {
    if (!lua_isboolean(lua, index)) refuse("true or false");
    return lua_toboolean(lua, index) != 0;
}

float StackValue::number() const {
    if (lua_type(lua, index) != LUA_TNUMBER) refuse("a number");
    return static_cast<float>(lua_tonumber(lua, index));
}

std::string StackValue::text() const {
    if (lua_type(lua, index) != LUA_TSTRING) refuse("a string");
    charge_bytes(lua, lua_rawlen(lua, index));
    return std::string(view(lua, index));
}

std::size_t StackValue::word(std::span<const std::string_view> words) const {
    const auto found = std::ranges::find(words, text());
    if (found == words.end()) refuse(one_of(words));
    return static_cast<std::size_t>(found - words.begin());
}

DVec3 StackValue::point() const {
    const auto [x, y, z] = read_components<3>(*this, "a vector, as in vec(1, 2, 3) or {1, 2, 3}");
    return {x, y, z};
}

Rotation StackValue::exact_rotation() const {
    const auto [x, y, z, w] =
        read_components<4>(*this, "a rotation, as in quat(axis, angle) or {x, y, z, w}");
    return {x, y, z, w};
}

Quat StackValue::rotation() const {
    const Rotation q = normalize(exact_rotation());
    const auto [x, y, z] = narrow(q.vector());
    const Quat unit{x, y, z, static_cast<float>(q.w)};
    if (!is_finite(unit)) refuse("finite, and not zero");
    return unit;
}

void StackValue::for_each_item(const char* wanted,
                               const std::function<void(int index)>& visit) const {
    if (!lua_istable(lua, index)) refuse(wanted);
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
        charge(lua, 1);
        if (lua_isinteger(lua, -2) == 0) refuse(wanted);
        visit(lua_gettop(lua));
    }
}

std::uint32_t StackValue::layers() const {
    const char* wanted = "a list of layer numbers from 0 to 31";
    std::uint32_t bits = 0;
    for_each_item(wanted, [&](int item) {
        int is_whole = 0;
        const lua_Integer layer = lua_tointegerx(lua, item, &is_whole);
        if (is_whole == 0 || layer < 0 || layer > 31) refuse(wanted);
        bits |= 1U << layer;
    });
    return bits;
}

Handle StackValue::handle(Handle::Kind kind) const {
    const Handle found = to_handle(lua, index);
    if (found.kind != kind)
        refuse("a " + std::string(handle_kinds[static_cast<std::size_t>(kind)]));
    return found;
}

Options::Options(StackValue table, std::span<const std::string_view> keys)
    : lua_(table.lua), index_(table.given() ? table.index : 0) {
    luaL_checkstack(lua_, static_cast<int>(keys.size()) + LUA_MINSTACK, nullptr);
    if (index_ == 0) return;
    if (!lua_istable(lua_, index_)) table.refuse("a table");
    for (lua_pushnil(lua_); lua_next(lua_, index_) != 0; lua_pop(lua_, 1)) {
        const std::string_view key = lua_type(lua_, -2) == LUA_TSTRING ? view(lua_, -2) : "";
        if (std::ranges::count(keys, key) > 0) continue;
        if (key.empty()) table.refuse("a table with the keys " + one_of(keys));
        fail(lua_, "there is no option " + in_quotes(key) + did_you_mean(key, keys));
    }
}

StackValue Options::operator[](const char* key) const {
    if (index_ == 0) {
        lua_pushnil(lua_);
    } else {
        lua_pushstring(lua_, key);
        lua_rawget(lua_, index_);
    }
    return {lua_, lua_gettop(lua_), key};
}

lua_Integer push_sorted_keys(lua_State* lua, int table) {
    // Last comes the place in Lua's own order, which alone tells tables and functions apart.
    using Key = std::tuple<int, double, lua_Integer, std::string_view, std::uint64_t, lua_Integer>;
    table = lua_absindex(lua, table);
    std::vector<Key> keys;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
        lua_pop(lua, 1);
        charge(lua, 4 + static_cast<std::int64_t>(std::bit_width(keys.size())));
        const lua_Integer place = std::ssize(keys) + 1;
        switch (lua_type(lua, -1)) {
            case LUA_TNUMBER:
                keys.emplace_back(0, lua_tonumber(lua, -1), lua_tointeger(lua, -1), "", 0, place);
                break;
            case LUA_TSTRING: keys.emplace_back(1, 0, 0, view(lua, -1), 0, place); break;
            case LUA_TBOOLEAN: keys.emplace_back(2, 0, lua_toboolean(lua, -1), "", 0, place); break;
            case LUA_TLIGHTUSERDATA:
                keys.emplace_back(3, 0, 0, "", handle_bits(lua, -1), place);
                break;
            default: keys.emplace_back(4, 0, 0, "", 0, place);
        }
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, place);
    }
    if (std::ranges::is_sorted(keys)) return std::ssize(keys);
    std::ranges::sort(keys);
    lua_createtable(lua, static_cast<int>(keys.size()), 0);
    for (lua_Integer place = 0; const Key& key : keys) {
        lua_rawgeti(lua, -2, std::get<5>(key));
        lua_rawseti(lua, -2, ++place);
    }
    lua_remove(lua, -2);
    return std::ssize(keys);
}

}  // namespace fulcrum::lua
