// What a scripted player and a bot have in common.
#pragma once

#include <span>

#include "client-sample/terminal/modes.hpp"

namespace fulcrum::terminal {

/// Queues the script's pushes, which go out as soon as the client has joined.
void start(Client& client, const Script& script);
/// Holds the script's axes and buttons, or lets them go once their time is up.
void hold_on(Client& client, const Script& script);
[[nodiscard]] bool has_finished(const Client& client, const Script& script);
/// What the client sees, on standard output; and for any `bots`, how they fared.
void print_report(const Client& client, std::span<const Client> bots, bool json);

}  // namespace fulcrum::terminal
