#include <csignal>
#include <ctime>

#include <CLI/CLI.hpp>

#include <fulcrum/host/json_object.hpp>
#include <fulcrum/host/mapped_file.hpp>
#include <fulcrum/room/storage/replay.hpp>

#include "cli/commands.hpp"
#include "cli/embedded.hpp"
#include "cli/games.hpp"
#include "cli/serve.hpp"

namespace fulcrum::cli {
namespace {

using storage::Difference;
using storage::Ending;
using storage::Recording;

struct ReplayOptions {
    std::string file;
    bool inspect = false, serve = false, json = false;
    std::optional<std::uint64_t> from;
    host::HostDef host;
};

/// What reading a recording through shows.
struct Summary {
    std::string room, scene, recorded_at;
    std::uint32_t revision = 0;
    float tick_rate = 0;
    std::uint64_t first_tick = 0, last_tick = 0, bodies = 0, players = 0, commands = 0;
    Ending ending;
};

std::string shown(const std::string& text) {
    constexpr std::size_t max_bytes = 1000;
    return printable(text, max_bytes);
}

/// Empty for 0, which is what a game's test records, as it has no clock.
std::string as_utc(std::time_t seconds) {
    std::tm calendar{};
    std::array<char, 32> text{};
    if (seconds == 0 || gmtime_r(&seconds, &calendar) == nullptr) return {};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &calendar)};
}

Summary sum_up(Recording recording) {
    const storage::Checkpoint& opening = recording.opening();
    Summary summary{.room = shown(opening.state.def().name),
                    .scene = shown(opening.state.def().scene->origin),
                    .recorded_at = as_utc(opening.hosting.saved_at),
                    .revision = opening.revision,
                    .tick_rate = opening.state.world().def().tick_rate,
                    .first_tick = opening.tick(),
                    .bodies = opening.state.world().stats().bodies,
                    .players = opening.state.player_count()};
    while (const storage::Entry* entry = recording.next()) {
        if (std::holds_alternative<PlayerJoined>(*entry)) ++summary.players;
        if (std::holds_alternative<storage::RecordedCommand>(*entry)) ++summary.commands;
    }
    summary.last_tick = recording.tick();
    summary.ending = recording.ending().value();
    summary.ending.reason = shown(summary.ending.reason);
    return summary;
}

std::string as_text(const Ending& ending) {
    switch (ending.kind) {
        case Ending::Kind::finished: return ending.reason;
        case Ending::Kind::cut_off: return "cut off, or still being written";
        default: return "the next part cannot be read: " + ending.reason;
    }
}

std::string as_text(const Summary& s) {
    using std::to_string;
    const auto seconds =
        std::llround(static_cast<double>(s.last_tick - s.first_tick) / s.tick_rate);
    return "room: " + s.room + "\nscene: " + s.scene + "\nrecorded: " + s.recorded_at +
           (s.recorded_at.empty() ? "" : ", ") + "by engine revision " + to_string(s.revision) +
           "\nticks: " + to_string(s.first_tick) + " to " + to_string(s.last_tick) + " (" +
           to_string(seconds) + " s)\nbodies at the start: " + to_string(s.bodies) +
           "\nplayers and spectators: " + to_string(s.players) +
           "\ncommands: " + to_string(s.commands) + "\nending: " + as_text(s.ending) + '\n';
}

host::JsonObject as_json(const Summary& s) {
    constexpr std::array endings{"finished", "cut_off", "damaged"};
    host::JsonObject json;
    json.add("room", s.room).add("scene", s.scene).add("recorded_at", s.recorded_at);
    json.add("engine_revision", s.revision).add("tick_rate", s.tick_rate);
    json.add("first_tick", s.first_tick).add("last_tick", s.last_tick);
    json.add("bodies", s.bodies).add("players", s.players).add("commands", s.commands);
    json.add("ending", endings.at(static_cast<std::size_t>(s.ending.kind)));
    return json.add("reason", s.ending.reason);
}

template <class T>
T or_blame(const std::string& file, Result<T> result) {
    if (!result) throw BadInput(file + ": " + shown(result.error().message()));
    return std::move(result).value();
}

/// False if a tick differs.
bool verify(const ReplayOptions& options, Recording recording, const Summary& summary) {
    const std::optional<Difference> difference = or_blame(options.file, storage::verify(recording));
    if (options.json) {
        host::Json first;
        if (difference) {
            first = host::JsonObject()
                        .add("tick", difference->tick)
                        .add("cause", difference->cause)
                        .json();
        }
        print(as_json(summary).add("difference", first).json().text + '\n');
    } else if (difference) {
        print("Tick " + std::to_string(difference->tick) +
              " is the first that differs: " + shown(difference->cause) + '\n');
    } else {
        print("All " + std::to_string(summary.last_tick - summary.first_tick) +
              " ticks repeat their hashes.\n");
    }
    return !difference;
}

/// The game as it is now. Assets are named by content, so one that has changed is never taken.
Result<Scene> game_with_assets_of(const Scene& recorded) {
    if (recorded.assets.empty()) return Scene{};
    std::error_code ignored;
    if (std::filesystem::is_regular_file(recorded.origin, ignored))
        return load_scene(recorded.origin);
    return load_game(std::filesystem::path(recorded.origin).parent_path().string());
}

void serve_recording(const ReplayOptions& options, const Recording& unread, std::uint64_t from) {
    std::signal(SIGPIPE, SIG_IGN);
    host::HostDef def = options.host;
    def.credentials.secret = variable("FULCRUM_SECRET");
    def.drain_limit = {};
    for (const EmbeddedFile& file : viewer_files()) def.files.push_back({file.path, file.bytes});

    const auto server = or_exit(host::Host::create(def));
    server->handle_signals();
    const Result<Scene> game = game_with_assets_of(*unread.opening().state.def().scene);
    if (game) server->serve_assets(game.value());
    if (const Status opened = server->play(unread, from); !opened) {
        throw BadInput(options.file + ": " + opened.error().message());
    }
    for (const std::string& line : server->greeting(options.file)) print(line + '\n');
    server->run();
}

void replay(const ReplayOptions& options) {
    const host::MappedFile file = or_exit(host::MappedFile::open(options.file));
    const Recording unread = or_blame(options.file, Recording::open(file.bytes()));
    const Summary summary = sum_up(unread);
    if (options.serve) {
        const std::uint64_t from = options.from.value_or(summary.first_tick);
        if (from < summary.first_tick || from > summary.last_tick) {
            throw BadInput("--from: the recording has the ticks " +
                           std::to_string(summary.first_tick) + " to " +
                           std::to_string(summary.last_tick));
        }
        return serve_recording(options, unread, from);
    }

    if (!options.json) print(as_text(summary));
    if (options.json && options.inspect) print(as_json(summary).json().text + '\n');
    const bool repeats = options.inspect || verify(options, unread, summary);
    if (!repeats || summary.ending.kind == Ending::Kind::damaged) throw CLI::RuntimeError(1);
}

}  // namespace

void add_replay(CLI::App& app) {
    const auto options = std::make_shared<ReplayOptions>();
    CLI::App* command =
        app.add_subcommand("replay", "Verify a recording, or serve it to the viewer");
    add_watching_flags(*command, options->host);
    command->add_option("file", options->file, "A recording")->required();
    CLI::Option* verify =
        command->add_flag("--verify")
            ->description("Simulate it again, and compare each tick's hash; the default");
    CLI::Option* inspect =
        command->add_flag("--inspect", options->inspect, "Only describe it")->excludes(verify);
    CLI::Option* serve =
        command->add_flag("--serve", options->serve, "Play it to whoever joins the room 'default'");
    serve->excludes(verify)->excludes(inspect);
    command->add_option("--from", options->from, "The tick at which to start playing")
        ->needs(serve);
    command->add_flag("--json", options->json, "Print the outcome as JSON")->excludes(serve);
    command->footer("The exit status is 1 if a tick differs or a part is damaged.");
    command->callback([options] { replay(*options); });
}

}  // namespace fulcrum::cli
