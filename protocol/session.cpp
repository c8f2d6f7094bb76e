#include <array>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum {

std::string_view to_string(CloseCode code) {
    static constexpr auto names = std::to_array<std::string_view>({"left",
                                                                   "timed_out",
                                                                   "connection_lost",
                                                                   "protocol_error",
                                                                   "version_mismatch",
                                                                   "token_required",
                                                                   "bad_token",
                                                                   "token_expired",
                                                                   "wrong_room",
                                                                   "wrong_audience",
                                                                   "revoked",
                                                                   "resume_expired",
                                                                   "no_such_room",
                                                                   "room_full",
                                                                   "server_full",
                                                                   "rate_limited",
                                                                   "message_too_large",
                                                                   "too_slow",
                                                                   "replaced",
                                                                   "kicked",
                                                                   "room_closed",
                                                                   "shutting_down",
                                                                   "internal_error"});
    static_assert(names.size() == static_cast<std::size_t>(CloseCode::internal_error) + 1);
    const auto index = static_cast<std::size_t>(code);
    return index < names.size() ? names[index] : "unknown";  // A newer peer may know more codes.
}

std::string_view to_string(Role role) {
    switch (role) {
        case Role::player: return "player";
        case Role::spectator: return "spectator";
        case Role::debugger: return "debugger";
    }
    return "unknown";
}

std::string Closure::message() const {
    const std::string name(to_string(code));
    return reason.empty() ? name : reason + " (" + name + ")";
}

}  // namespace fulcrum
