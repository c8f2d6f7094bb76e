// For a client that was built without Lua's source.
#include <fulcrum/scripted/program.hpp>

namespace fulcrum::scripted {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it.
Result<std::shared_ptr<Program>> Program::load(const std::string& file, std::string_view, Clock) {
    return Error{file, "this client was built without Lua; see FULCRUM_LUA_SOURCE"};
}

}  // namespace fulcrum::scripted
