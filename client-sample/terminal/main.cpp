#include <cstdlib>
#include <iostream>

#include <CLI/CLI.hpp>

#include "client-sample/terminal/modes.hpp"

namespace fulcrum::terminal {
namespace {

volatile std::sig_atomic_t interrupt_came = 0;

void add_vector(CLI::App& app, const std::string& name, std::optional<Vec3>& target,
                const std::string& help) {
    const auto parse = [&target, name](const std::string& text) {
        const std::vector<std::string> parts = CLI::detail::split(text, ',');
        Vec3 v;
        bool valid = parts.size() == 3;
        for (int axis = 0; valid && axis < 3; ++axis) {
            valid = CLI::detail::lexical_cast(parts[static_cast<std::size_t>(axis)], v[axis]);
        }
        if (!valid || !is_finite(v)) {
            throw CLI::ValidationError(name, "must be three finite numbers, as in 10,0,0");
        }
        target = v;
    };
    app.add_option_function<std::string>(name, parse, help)->type_name("X,Y,Z")->group("Script");
}

/// Three axes, from `first` on.
void set_axes(Input& input, Axis first, Vec3 values) {
    for (int i = 0; i < 3; ++i) {
        input.set_axis(static_cast<Axis>(static_cast<int>(first) + i), values[i]);
    }
}

void add_aim(CLI::App& app, Input& target) {
    const auto parse = [&target](const std::string& text) {
        const std::vector<std::string> parts = CLI::detail::split(text, ',');
        double yaw = 0, pitch = 0;
        if (parts.size() != 2 || !CLI::detail::lexical_cast(parts[0], yaw) ||
            !CLI::detail::lexical_cast(parts[1], pitch) || !std::isfinite(yaw + pitch)) {
            throw CLI::ValidationError("--aim", "must be two finite numbers, as in 1.57,0");
        }
        target.set_aim(yaw, pitch);
    };
    app.add_option_function<std::string>("--aim", parse, "Aim left of -z and upwards, in radians")
        ->type_name("YAW,PITCH")
        ->group("Script");
}

void add_buttons(CLI::App& app, std::uint32_t& target) {
    std::map<std::string, std::uint32_t> bits{
        {"jump", button::jump},           {"run", button::run},
        {"brake", button::brake},         {"boost", button::boost},
        {"handbrake", button::handbrake}, {"crouch", button::crouch}};
    for (unsigned bit = 0; bit < 32; ++bit) bits[std::to_string(bit)] = 1U << bit;
    const auto set = [&target, bits](const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            if (!bits.contains(name)) {
                throw CLI::ValidationError(
                    "--buttons",
                    "takes jump, run, brake, boost, handbrake, crouch, and bits from 0 to 31");
            }
            target |= bits.at(name);
        }
    };
    app.add_option_function<std::vector<std::string>>(
           "--buttons", set, "Hold these: jump, run, brake, boost, handbrake, crouch, or a bit")
        ->delimiter(',')
        ->type_name("A,B")
        ->group("Script");
}

void add_count(CLI::App& app, const std::string& name, std::optional<std::uint32_t>& target,
               const std::string& help) {
    app.add_option_function<std::uint32_t>(
           name, [&target](std::uint32_t count) { target = count; }, help)
        ->type_name("N")
        ->group("Script");
}

/// The flag gives what is added to a round trip, which is half of it each way.
void add_lag(CLI::App& app, const std::string& name, Duration& target, const std::string& help) {
    const auto set = [&target](unsigned ms) { target = std::chrono::microseconds(ms * 500); };
    app.add_option_function<unsigned>(name, set, help)
        ->check(CLI::Range(0, 10000).description(""))
        ->type_name("MS")
        ->group("A worse network");
}

void add_connection_options(CLI::App& app, ClientDef& def) {
    app.add_option("--connect", def.address, "udp://, tcp:// or tls://HOST:PORT")
        ->type_name("ADDRESS")
        ->capture_default_str();
    app.add_option("--room", def.join.room, "The token's room, or \"default\", if not given")
        ->type_name("NAME");
    app.add_option("--token", def.join.token, "From `fulcrum token`; a guest, if not given")
        ->envname("FULCRUM_TOKEN")
        ->type_name("JWT");
    app.add_option("--name", def.join.name, "What other players are shown")->type_name("NAME");
    app.add_flag("--spectate", def.join.spectate, "Watch without a body");
    app.add_flag_callback(
        "--plain", [&def] { def.join.encoding = SnapshotEncoding::plain; },
        "Ask for plain snapshots, not packed ones");
    app.add_flag("--predict", def.join.prediction.enabled,
                 "Simulate your body and those near it, so that it answers at once");
    app.add_option("--ca", def.trusted_certificates, "The certificates to trust on tls://, as PEM")
        ->type_name("FILE");

    add_lag(app, "--delay", def.conditions.delay, "Add this to the round trip");
    add_lag(app, "--jitter", def.conditions.jitter, "Vary the round trip by up to this");
    app.add_option_function<double>(
           "--loss", [&def](double percent) { def.conditions.loss = percent / 100; },
           "Lose this share of packets each way")
        ->check(CLI::Range(0.0, 100.0).description(""))
        ->type_name("PERCENT")
        ->group("A worse network");
}

int run(int argc, char** argv) {
    ClientDef def{.join = {.prediction = {.enabled = false}}};
    Script script;
    Bots bots;
    CLI::App app("Plays in a Fulcrum room: with keys, by a script, or as many bots.",
                 "fulcrum-client");
    add_connection_options(app, def);
    add_count(app, "--ticks", script.ticks, "Watch until N ticks after joining, then print");
    add_vector(app, "--force", script.force, "Hold this force, in N");
    add_vector(app, "--torque", script.torque, "Hold this torque, in N m");
    std::optional<Vec3> move, turn;
    add_vector(app, "--move", move, "Hold the axes x, y and z, each from -1 to 1");
    add_vector(app, "--turn", turn, "Hold the axes pitch, yaw and roll");
    add_aim(app, script.held);
    add_buttons(app, script.held.buttons);
    add_count(app, "--hold", script.hold, "Hold them for N ticks; to the end, if not given");
    add_vector(app, "--impulse", script.impulse, "Send this impulse once, in N s");
    app.add_flag("--json", script.json, "Print one JSON object")->group("Script");
    app.add_option("--bots", bots.count, "Join N players, who wander unless given a script")
        ->check(CLI::Range(1, 100000).description(""))
        ->type_name("N")
        ->group("Bots");
    app.add_option("--rooms", bots.rooms, "Share the bots out among ROOM-1 to ROOM-N")
        ->check(CLI::Range(1, 100000).description(""))
        ->needs("--bots", "--room")
        ->type_name("N")
        ->group("Bots");
    app.add_option("--range", bots.wander.range, "How far a bot wanders from its start, in m")
        ->check(CLI::Range(1.0, 1e6))
        ->option_text("M=12")
        ->group("Bots");
    app.add_option("--speed", bots.wander.speed, "How fast it goes, in m/s")
        ->check(CLI::Range(0.1, 1e3))
        ->option_text("V=4")
        ->group("Bots");
    app.add_option("--decode-every", bots.decode_every, "One bot in N decodes its snapshots")
        ->check(CLI::Range(1, 100000).description(""))
        ->type_name("N")
        ->capture_default_str()
        ->group("Bots");
    // It has no flag, since any user can read a command line.
    if (const char* secret = std::getenv("FULCRUM_SECRET")) bots.secret = secret;
    app.footer("With FULCRUM_SECRET set, each bot signs itself a token.");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_usage;
    }

    set_axes(script.held, Axis::x, move.value_or(Vec3{}));
    set_axes(script.held, Axis::pitch, turn.value_or(Vec3{}));

    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        (void)std::signal(signal, [](int) { interrupt_came = 1; });
    }
    if (bots.count > 0) return run_bots(def, bots, script, interrupt_came);
    if (script.ticks) return run_script(def, script, interrupt_came);
    if (script.pushes() || script.hold || script.json) {
        return fail(exit_usage, "a script needs --ticks N, which says when it ends");
    }
    return run_interactive(def, interrupt_came);
}

}  // namespace

int fail(int status, std::string_view why) {
    std::cerr << "fulcrum-client: " << why << '\n';
    return status;
}

}  // namespace fulcrum::terminal

int main(int argc, char** argv) {
    try {
        return fulcrum::terminal::run(argc, argv);
    } catch (const std::exception& error) {
        return fulcrum::terminal::fail(fulcrum::terminal::exit_cut_off, error.what());
    }
}
