#include "room/lua/saving/top_level.hpp"

#include <algorithm>

#include <fulcrum/script/data.hpp>

namespace fulcrum::lua {
namespace {

/// Every checkpoint holds the answers. Those that do not fit are asked of the room again.
constexpr std::size_t max_answer_bytes = std::size_t{256} << 10;
/// Writing them down is paid for from the top level's budget, so it ends after this much.
constexpr std::size_t max_bytes_seen = 4 * max_answer_bytes;

/// The values from `first` to the top of the stack, as a list that starts with their number.
std::optional<std::string> save_values(lua_State* lua, int first) {
    const int count = lua_gettop(lua) - first + 1;
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    lua_createtable(lua, count + 1, 0);
    push(lua, count);
    lua_rawseti(lua, -2, 1);
    for (int i = 0; i < count; ++i) {
        lua_pushvalue(lua, first + i);
        lua_rawseti(lua, -2, i + 2);
    }
    std::optional<std::string> saved = to_saved_if_plain(lua, -1);
    lua_pop(lua, 1);
    return saved;
}

int push_values(lua_State* lua, std::string_view saved) {
    constexpr lua_Integer most = 8;
    push_saved(lua, saved);
    const int list = lua_gettop(lua);
    luaL_checktype(lua, list, LUA_TTABLE);
    lua_rawgeti(lua, list, 1);
    const auto count = static_cast<int>(std::clamp<lua_Integer>(lua_tointeger(lua, -1), 0, most));
    for (int i = 0; i < count; ++i) lua_rawgeti(lua, list, i + 2);
    return count;
}

}  // namespace

bool TopLevel::recalls(std::string_view function) const {
    return recall_ == Recall::everything || function == "position" || function == "rotation" ||
           function == "velocity" || function == "angular_velocity";
}

int TopLevel::answer(lua_State* lua) {
    const Function& function = running_function(lua);
    // A field of the room is handed the room, which is no data.
    const bool of_room = function.arguments == Function::any_number && lua_istable(lua, 1);
    const std::string_view name = function.name;
    if (bytes_seen_ > max_bytes_seen || (of_room && name == "extras")) return call_function(lua);
    const std::optional<std::string> arguments = save_values(lua, of_room ? 2 : 1);
    if (!arguments) return call_function(lua);

    std::string question = function.name + *arguments;
    const bool is_lookup = (name == "body" || name == "joint") && lua_type(lua, 1) == LUA_TSTRING;
    const auto known = earlier_.find(question);
    const bool is_known = known != earlier_.end();
    int count = is_known && recalls(name) ? push_values(lua, known->second) : call_function(lua);
    // What has gone since is still a handle, as it was to the script that saw it go.
    if (is_known && is_lookup && count == 1 && lua_isnil(lua, -1))
        count = push_values(lua, known->second);
    if (given_.contains(question)) {
        bytes_seen_ += question.size();
    } else if (auto results = save_values(lua, lua_gettop(lua) - count + 1)) {
        const std::size_t size = question.size() + results->size();
        bytes_seen_ += size;
        if (bytes_ + size > max_answer_bytes) return count;
        bytes_ += size;
        given_.emplace(std::move(question), *std::move(results));
    }
    return count;
}

}  // namespace fulcrum::lua
