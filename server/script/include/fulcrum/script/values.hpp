// Values on their way between C++ and a script. Whatever reads one raises a Lua error if it is
// wrong.
#pragma once

#include <concepts>
#include <string_view>

#include <fulcrum/physics/joint.hpp>
#include <fulcrum/physics/query.hpp>
#include <fulcrum/script/sandbox.hpp>

namespace fulcrum::lua {

using Rotation = Quaternion<double>;

/// A body, joint or player, packed into a light userdata: it costs no memory, and equal ids are
/// equal values.
struct Handle {
    enum class Kind : std::uint8_t { none, body, joint, player };
    Kind kind = Kind::none;
    std::uint32_t index = 0;       ///< 30 bits. 0 for a player.
    std::uint32_t generation = 0;  ///< For a player, their id.

    /// As scripts and JSON show it.
    [[nodiscard]] std::uint32_t id() const { return kind == Kind::player ? generation : index; }
};
inline constexpr std::array<std::string_view, 4> handle_kinds{"", "body", "joint", "player"};

/// Of the kind `none` for any other value.
Handle to_handle(lua_State* lua, int index);
inline Handle player_handle(std::uint32_t id) {
    return {Handle::Kind::player, 0, id};
}

/// The names of the metatables of vectors and rotations.
inline constexpr const char* vec_type = "vec";
inline constexpr const char* quat_type = "quat";
bool has_type(lua_State* lua, int index, const char* type);

// Each pushes one value and gives 1. An id that names nothing becomes nil.

int push_nil(lua_State* lua);
int push(lua_State* lua, std::string_view text);
int push(lua_State* lua, Handle handle);
int push(lua_State* lua, BodyId id);
int push(lua_State* lua, JointId id);
int push(lua_State* lua, const DVec3& vector);
int push(lua_State* lua, Vec3 vector);
int push(lua_State* lua, const Rotation& rotation);
int push(lua_State* lua, Quat rotation);

template <class Number>
    requires std::is_arithmetic_v<Number>
int push(lua_State* lua, Number number) {
    if constexpr (std::same_as<Number, bool>) {
        lua_pushboolean(lua, number ? 1 : 0);
    } else if constexpr (std::integral<Number>) {
        lua_pushinteger(lua, static_cast<lua_Integer>(number));
    } else {
        lua_pushnumber(lua, number);
    }
    return 1;
}

template <class T>
int push(lua_State* lua, const std::vector<T>& list) {
    charge(lua, std::ssize(list));
    lua_createtable(lua, static_cast<int>(list.size()), 0);
    for (lua_Integer place = 0; const T& item : list) {
        push(lua, item);
        lua_rawseti(lua, -2, ++place);
    }
    return 1;
}

/// Of the table on top of the stack.
template <class T>
void set_field(lua_State* lua, const char* key, const T& value) {
    push(lua, value);
    lua_setfield(lua, -2, key);
}

/// `zone` is what the script knows `fluid.zone` as.
int push_fluid(lua_State* lua, const FluidSample& fluid, BodyId zone);

void remove_keys(lua_State* lua, int table);
void copy_entries(lua_State* lua, int from, int to);
/// The table on top of the stack, with Lua's `__mode`.
void make_weak(lua_State* lua, const char* mode);
/// Whether it has four components, as a list or by name.
bool is_rotation(lua_State* lua, int index);

/// A string or a number, for as long as it stays on the stack.
std::string_view view(lua_State* lua, int index);
std::string_view text_argument(lua_State* lua, int index);

/// A value on the stack, and what the script knows it as.
struct StackValue {
    lua_State* lua;
    int index;
    const char* name;

    [[nodiscard]] bool given() const { return !lua_isnoneornil(lua, index); }
    [[noreturn]] void refuse(const std::string& wanted) const;

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] float number() const;
    [[nodiscard]] std::string text() const;
    /// Which of `words` it is.
    [[nodiscard]] std::size_t word(std::span<const std::string_view> words) const;
    [[nodiscard]] DVec3 point() const;
    [[nodiscard]] Vec3 vector() const { return narrow(point()); }
    [[nodiscard]] Rotation exact_rotation() const;
    [[nodiscard]] Quat rotation() const;
    /// Calls `visit` with the index of each item of a list, which may have gaps.
    void for_each_item(const char* wanted, const std::function<void(int index)>& visit) const;
    /// From a list of layer numbers.
    [[nodiscard]] std::uint32_t layers() const;
    /// Whether or not it still exists.
    [[nodiscard]] Handle handle(Handle::Kind kind) const;
};

/// A table of named arguments, which may be nil and may have no keys but those listed.
class Options {
public:
    Options(StackValue table, std::span<const std::string_view> keys);
    /// Pushes the value, and leaves it on the stack.
    StackValue operator[](const char* key) const;

private:
    lua_State* lua_;
    int index_;  ///< 0 for nil.
};

/// Defines `vec` and `quat`.
void open_vectors(lua_State* lua);

template <class T>
T or_fail(lua_State* lua, Result<T> result) {
    if (!result) fail(lua, result.error().message());
    return std::move(result).value();
}

}  // namespace fulcrum::lua
