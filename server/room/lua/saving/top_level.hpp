// A script's top level runs again at each reload and restart, in a room that has moved on. What
// it asked of the room is kept with the answers, so that it can always run as it last did.
#pragma once

#include <map>
#include <string>

#include <fulcrum/script/sandbox.hpp>

namespace fulcrum::lua {

/// By the function's name and its arguments. Arguments and results are in the saved form.
using Answers = std::map<std::string, std::string>;

/// One run of a top level.
class TopLevel {
public:
    enum class Recall : std::uint8_t {
        motion,      ///< Poses and velocities are as they were, and the rest as it is now.
        everything,  ///< Only a new question is put to the room.
    };

    TopLevel(const Answers& earlier, Recall recall) : earlier_(earlier), recall_(recall) {}

    /// In place of `call_function`, for the fields and methods of the room and of handles.
    int answer(lua_State* lua);
    [[nodiscard]] Answers& given() { return given_; }

private:
    [[nodiscard]] bool recalls(std::string_view function) const;

    const Answers& earlier_;
    Recall recall_;
    Answers given_;
    std::size_t bytes_ = 0;  ///< Of those.
    std::size_t bytes_seen_ = 0;
};

}  // namespace fulcrum::lua
