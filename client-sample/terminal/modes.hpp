// The three ways in which `fulcrum-client` runs. Each returns the exit status.
#pragma once

#include <csignal>
#include <optional>

#include <fulcrum/client/client.hpp>

#include "client-sample/terminal/wanderer.hpp"

namespace fulcrum::terminal {

inline constexpr int exit_cut_off = 1;  ///< Refused, or disconnected.
inline constexpr int exit_usage = 2;

struct Script {
    std::optional<Vec3> force, torque, impulse;
    Input held;                          ///< Axes and buttons.
    std::optional<std::uint32_t> hold;   ///< Ticks; to the end, if empty.
    std::optional<std::uint32_t> ticks;  ///< Until interrupted, if empty.
    bool json = false;

    [[nodiscard]] bool pushes() const { return force || torque || impulse || held != Input{}; }
};

struct Bots {
    unsigned count = 0;
    unsigned rooms = 0;         ///< They share out ROOM-1 to ROOM-N; 0 for the room itself.
    unsigned decode_every = 8;  ///< The others acknowledge snapshots unread.
    std::string secret;         ///< Signs a token for each.
    WanderDef wander;
};

/// Set by a signal that asks the program to end.
using Interrupt = const volatile std::sig_atomic_t;

int run_script(ClientDef def, const Script& script, Interrupt& interrupted);
int run_bots(ClientDef def, const Bots& bots, const Script& script, Interrupt& interrupted);
int run_interactive(const ClientDef& def, Interrupt& interrupted);

/// Says why on standard error, and gives back `status`.
int fail(int status, std::string_view why);

}  // namespace fulcrum::terminal
