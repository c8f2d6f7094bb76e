#include "client-sample/terminal/script.hpp"

#include <algorithm>
#include <thread>

namespace fulcrum::terminal {
namespace {

/// An eighth of a tick. More updates would gain nothing, and many of these may share a machine.
std::chrono::duration<double> pause_between_updates(const Client& client) {
    constexpr double shortest = 0.002, longest = 0.025;  // s
    const double pause = client.stats().snapshots > 0 ? 0.125 / client.room().tick_rate : 0.01;
    return std::chrono::duration<double>(std::clamp(pause, shortest, longest));
}

}  // namespace

void start(Client& client, const Script& script) {
    // A push that repeats acts on exactly so many ticks, where a held input that came late would
    // lose some.
    const std::uint32_t hold = script.hold.value_or(UINT32_MAX);
    if (script.force) client.push({.vector = *script.force}, hold).value();
    if (script.torque) client.push({.vector = *script.torque, .torque = true}, hold).value();
    if (script.impulse) client.push({*script.impulse, ForceMode::impulse}).value();
}

void hold_on(Client& client, const Script& script) {
    if (script.held == Input{} || client.stats().snapshots == 0) return;
    const bool over = script.hold && client.server_tick() >= client.room().joined_at + *script.hold;
    client.set_input(over ? Input{} : script.held);
}

bool has_finished(const Client& client, const Script& script) {
    return script.ticks && client.stats().snapshots > 0 &&
           client.server_tick() >= client.room().joined_at + *script.ticks;
}

int run_script(ClientDef def, const Script& script, Interrupt& interrupted) {
    def.join.reconnect_for = {};
    Result<Client> connected = Client::connect(def);
    if (!connected) return fail(exit_cut_off, connected.error().message());
    Client& client = connected.value();

    start(client, script);
    while (true) {
        hold_on(client, script);
        client.update();
        if (has_finished(client, script)) break;
        if (client.closure()) return fail(exit_cut_off, client.closure()->message());
        if (interrupted) return fail(exit_cut_off, "interrupted");
        std::this_thread::sleep_for(pause_between_updates(client));
    }
    print_report(client, {}, script.json);
    return 0;
}

}  // namespace fulcrum::terminal
