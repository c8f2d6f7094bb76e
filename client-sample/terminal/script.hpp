// What a scripted player and a bot have in common.
#pragma once

#include <span>

#include "client-sample/terminal/modes.hpp"
#include "client-sample/terminal/view_age.hpp"

namespace fulcrum::terminal {

/// Queues the script's pushes, which go out as soon as the client has joined.
void start(Client& client, const Script& script);
/// Holds the script's axes and buttons, or lets them go once their time is up.
void hold_on(Client& client, const Script& script);
[[nodiscard]] bool has_finished(const Client& client, const Script& script);

/// How a run's bots fared.
struct BotFigures {
    std::span<const Client> clients;
    double median_latency = 0, p99_latency = 0;  ///< ms from an input to its snapshot
    double awake_in_view = 0;                    ///< Bodies, as a mean over the bots that decode.
    ViewAge view_age{};
};

/// What the client sees, on standard output, and the figures of any `bots`.
void print_report(const Client& client, const BotFigures& bots, bool json);

}  // namespace fulcrum::terminal
