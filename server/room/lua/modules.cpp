#include "room/lua/modules.hpp"

#include <algorithm>

#include <fulcrum/base/text.hpp>
#include <fulcrum/scene/scripts.hpp>

#include "room/lua/saving/variables.hpp"

namespace fulcrum::lua {
namespace {

/// The files whose top level is running, innermost last, for as long as one more is.
class Loading {
public:
    Loading(std::vector<std::string>& files, const std::string& file) : files_(files) {
        files.push_back(file);
    }
    ~Loading() { files_.pop_back(); }
    Loading(const Loading&) = delete;
    Loading& operator=(const Loading&) = delete;

private:
    std::vector<std::string>& files_;
};

void refuse_cycle(lua_State* lua, const std::vector<std::string>& loading,
                  const std::string& file) {
    std::string chain;
    for (auto next = std::ranges::find(loading, file); next != loading.end(); ++next)
        chain += *next + " -> ";
    if (!chain.empty()) fail(lua, "modules require each other: " + chain + file);
}

int require_module(lua_State* lua) {
    RoomSandbox& sandbox = RoomSandbox::of(lua);
    const RulesFile& script = *sandbox.script;
    const std::string name = StackValue{lua, 1, "the module's name"}.text();
    const std::string file = module_file(name);
    if (file.empty()) {
        fail(lua, in_quotes(name) +
                      " is no module's name: write \"bots\" for bots.lua in the game's folder, or "
                      "\"lib.maths\" for lib/maths.lua");
    }
    const int loaded = push_loaded_modules(lua);
    if (lua_getfield(lua, loaded, file.c_str()) != LUA_TNIL) return 1;

    if (script.folder / file == script.path) fail(lua, "a script cannot require its own " + file);
    const auto found = script.modules.find(file);
    if (found == script.modules.end()) {
        fail(lua, "there is no module " + in_quotes(name) + ": the game's folder has no " + file +
                      (name.ends_with(".lua") ? "; leave out \".lua\"" : ""));
    }
    if (!sandbox.top_level && !sandbox.is_test) {
        fail(lua, "require " + in_quotes(name) +
                      " at the top level first, since only that runs again after a restart");
    }
    refuse_cycle(lua, sandbox.loading, file);
    const Loading loading(sandbox.loading, file);
    push_chunk(lua, script.folder / file, found->second);
    push(lua, name);
    lua_call(lua, 1, 1);
    if (lua_isnil(lua, -1)) push(lua, true);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, loaded, file.c_str());
    return 1;
}

constexpr std::array<Function, 1> module_functions{{{"require", require_module, 20, 1}}};

}  // namespace

void open_modules(lua_State* lua, const RulesFile& script) {
    RoomSandbox::of(lua).script = &script;
    lua_pushglobaltable(lua);
    add_functions(lua, module_functions);
    lua_pop(lua, 1);
}

void push_chunk(lua_State* lua, const std::filesystem::path& path, std::string_view source) {
    const std::string name = '@' + path.string();
    RoomSandbox::of(lua).copy_writes[name] = find_copy_writes(source);
    // As Lua does for a file, pass over a first line such as "#!/usr/bin/lua".
    if (source.starts_with('#')) source.remove_prefix(std::min(source.find('\n'), source.size()));
    // Lua's own refusal names no file.
    if (source.starts_with(LUA_SIGNATURE[0]))
        fail(lua, path.string() + ": is compiled, or starts with an escape code; it must be text");
    if (luaL_loadbufferx(lua, source.data(), source.size(), name.c_str(), "t") != LUA_OK)
        lua_error(lua);
}

bool names_a_file(const std::string& error, const RulesFile& script) {
    // Lua cuts a long path down to its end.
    return error.starts_with(script.path.string()) || error.starts_with("...") ||
           std::ranges::any_of(script.modules, [&](const auto& module) {
               return error.starts_with((script.folder / module.first).string());
           });
}

}  // namespace fulcrum::lua
