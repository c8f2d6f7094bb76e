#include "cli/serve.hpp"

#include <sys/resource.h>

#include <charconv>
#include <csignal>

#include <CLI/CLI.hpp>

#include <fulcrum/host/health_probe.hpp>
#include <fulcrum/host/host.hpp>
#include <fulcrum/host/log.hpp>

#include "cli/commands.hpp"
#include "cli/embedded.hpp"
#include "cli/games.hpp"

namespace fulcrum::cli {
namespace {

constexpr std::size_t max_threads = 256;
/// For --max-clients and --max-rooms. CLI11 reads -1 as the largest number of all.
constexpr std::size_t max_capacity = 1'000'000;

struct ServeOptions {
    std::string scene = "cubes";
    std::string log_level = "info";
    std::string log_format = "text";
    std::string on_edit;
    bool no_default_room = false;
    double drain_limit = protocol::in_seconds(host::HostDef().drain_limit);
    bool agones = false;
    double agones_hold = protocol::in_seconds(host::AgonesDef().hold);
    host::HostDef host;
};

/// Gives each option its variable: FULCRUM_HTTP_PORT for --http-port. A flag overrides it.
void add_variables(CLI::App& command) {
    for (CLI::Option* option : command.get_options()) {
        if (option == command.get_help_ptr()) continue;
        std::string name = "FULCRUM_" + option->get_single_name();
        for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
        option->envname(name);
    }
}

// The checks are made here, since some releases of CLI11 ignore a variable that fails a validator.
host::LogLevel log_level_of(const std::string& name) {
    if (name == "debug") return host::LogLevel::debug;
    if (name == "info") return host::LogLevel::info;
    if (name == "warning" || name == "warn") return host::LogLevel::warning;
    if (name == "error") return host::LogLevel::error;
    if (name == "off") return host::LogLevel::off;
    throw BadInput("--log-level: must be debug, info, warning, error or off");
}

void check_count(const std::string& flag, std::size_t count, std::size_t least, std::size_t most) {
    if (count >= least && count <= most) return;
    throw BadInput(flag + ": must be from " + std::to_string(least) + " to " +
                   std::to_string(most));
}

Duration as_duration(const std::string& flag, double seconds) {
    constexpr int week = 7 * 24 * 3600;
    if (seconds >= 0 && seconds <= week) return protocol::from_seconds(seconds);
    throw BadInput(flag + ": must be from 0 to " + std::to_string(week) + " seconds");
}

std::uint16_t sidecar_port() {
    const std::string text = variable("AGONES_SDK_HTTP_PORT");
    std::uint16_t port = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, port).ptr == end && port != 0) return port;
    throw BadInput("--agones: needs the sidecar's port in AGONES_SDK_HTTP_PORT, which Agones sets");
}

/// The usual soft limit of 1,024 descriptors is there for programs that still use `select`.
void raise_descriptor_limit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

host::HostDef host_for(const ServeOptions& options) {
    host::HostDef def = options.host;
    check_count("--threads", def.threads, 0, max_threads);
    check_count("--max-clients", def.max_clients, 1, max_capacity);
    check_count("--max-rooms", def.api.max_rooms, 1, max_capacity);
    def.drain_limit = as_duration("--drain-limit", options.drain_limit);
    if (options.agones) {
        def.agones = {sidecar_port(), as_duration("--agones-hold", options.agones_hold)};
    }
    def.credentials.secret = variable("FULCRUM_SECRET");
    def.credentials.previous_secret = variable("FULCRUM_PREVIOUS_SECRET");
    def.credentials.admin_token = variable("FULCRUM_ADMIN_TOKEN");
    def.credentials.webhook_secret = variable("FULCRUM_WEBHOOK_SECRET");
    const std::string& on_edit = options.on_edit;
    if (!on_edit.empty() && on_edit != "keep" && on_edit != "restart") {
        throw BadInput("--on-edit: must be keep or restart");
    }
    def.storage.restart_if_edited = on_edit.empty() ? def.api.watch : on_edit == "restart";
    def.api.games.bundled = load_game;
    // Whoever serves games of their own does not mean to serve the samples.
    std::error_code ignored;
    if (def.api.games.folder.empty() && !std::filesystem::exists(options.scene, ignored))
        def.api.games.listed = game_names();
    for (const EmbeddedFile& file : viewer_files()) def.files.push_back({file.path, file.bytes});
    return def;
}

std::shared_ptr<host::WatchedScene> default_source(const ServeOptions& options) {
    const auto load = [name =
                           options.scene](const FileReader& files) -> host::WatchedScene::Loaded {
        Result<Scene> scene = open_scene(name, files);
        if (!scene) return scene.error();
        return std::make_shared<const Scene>(std::move(scene).value());
    };
    return std::make_shared<host::WatchedScene>(load, read_file);
}

std::shared_ptr<const Scene> default_scene(const ServeOptions& options,
                                           host::WatchedScene& source) {
    const host::ApiDef& api = options.host.api;
    const bool watches_default_alone = api.watch && api.games.folder.empty();
    if (options.no_default_room) {
        if (watches_default_alone)
            throw BadInput("--watch: has nothing to watch with --no-default-room and no --games");
        return {};
    }
    // Watching reads a file twice, which a pipe does not allow.
    auto scene = api.watch ? or_exit(source.load())
                           : std::make_shared<const Scene>(or_exit(open_scene(options.scene)));
    if (watches_default_alone && !source.has_files())
        throw BadInput("--watch: needs a scene on disk or --games, not just a bundled game");
    source.accept(*scene);
    for (const std::string& warning : scene->warnings) host::log(host::LogLevel::warning, warning);
    return scene;
}

void serve(const ServeOptions& options) {
    std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then like a full disk.
    host::set_log_level(log_level_of(options.log_level));
    const host::HostDef def = host_for(options);
    const auto source = default_source(options);
    std::shared_ptr<const Scene> scene = default_scene(options, *source);

    raise_descriptor_limit();
    const auto server = or_exit(host::Host::create(def));
    server->handle_signals();
    if (scene) or_exit(server->open_room({.scene = std::move(scene)}));
    // Before the greeting, so that no edit after it is missed.
    or_exit(server->restore_rooms(source));
    std::string text;
    for (const std::string& line :
         server->greeting(options.no_default_room ? "rooms" : options.scene)) {
        if (options.log_format == "json") {
            host::log(host::LogLevel::info, line);
        } else {
            text += line + '\n';
        }
    }
    print(text);
    server->run();
    if (!server->await_checkpoints()) throw CLI::RuntimeError(1);  // The log has the cause.
}

/// A container's collector reads both outputs, so with JSON even a bad setting is a line of the
/// log.
void serve_in_log_format(const ServeOptions& options) {
    if (options.log_format == "text") return serve(options);
    if (options.log_format != "json") throw BadInput("--log-format: must be text or json");
    host::log_as_json();
    try {
        serve(options);
    } catch (const BadInput& error) {
        host::set_log_level(host::LogLevel::error);
        host::log(host::LogLevel::error, error.what());
        throw CLI::RuntimeError(bad_input_status);
    }
}

void add_http_flags(CLI::App& command, host::HostDef& def) {
    command
        .add_option("--bind", def.bind, "Address to listen on; 0.0.0.0 for all IPv4, :: for all")
        ->capture_default_str();
    command.add_option("--http-port", def.http_port, "Port for HTTP and WebSocket; 0 for any")
        ->capture_default_str();
    command.add_option("--tls-cert", def.credentials.certificate_file,
                       "PEM certificate chain, which turns TLS on for TCP, HTTP and WebSocket");
}

void add_listening_flags(CLI::App& command, host::HostDef& def) {
    command.add_option("--port", def.port, "Port for UDP and TCP; 0 for any")
        ->capture_default_str();
    add_http_flags(command, def);
    command.add_option("--tls-key", def.credentials.key_file,
                       "PEM private key, if it is in a file of its own");
    command.add_option("--secret-file", def.credentials.secret_file,
                       "File that holds FULCRUM_SECRET");
    command.add_flag("--allow-guests", def.allow_guests,
                     "Without a secret, admit anyone even beyond loopback");
}

void add_storage_flags(CLI::App& command, host::StorageDef& def) {
    command.add_option("--data", def.folder,
                       "Folder for checkpoints and recordings; rooms come back from it");
    command
        .add_option("--checkpoint-interval", def.checkpoint_interval,
                    "Seconds between a room's checkpoints; 0 for never")
        ->capture_default_str();
    command.add_flag("--record", def.record, "Record every room");
    command
        .add_option("--recording-quota", def.recording_quota,
                    "Megabytes of recordings, beyond which the oldest are deleted")
        ->capture_default_str();
}

}  // namespace

void add_watching_flags(CLI::App& command, host::HostDef& def) {
    add_listening_flags(command, def);
    add_variables(command);
}

void add_serve(CLI::App& app) {
    const auto options = std::make_shared<ServeOptions>();
    host::HostDef& def = options->host;
    CLI::App* command = app.add_subcommand("serve", "Serve a scene as the room 'default'");
    const auto add_list = [&](const char* flag, std::vector<std::string>& list, const char* help) {
        command->add_option(flag, list, help)->delimiter(',')->allow_extra_args(false);
    };
    command->add_option("scene", options->scene, "A scene file, or a bundled game")
        ->capture_default_str();
    add_listening_flags(*command, def);
    command->add_option("--admin-port", def.admin_port,
                        "Port that takes /v1 and /metrics off --http-port; 0 for any");
    command->add_option("--admin-bind", def.admin_bind, "Address for --admin-port, if not --bind");
    command->add_option("--games", def.api.games.folder,
                        "Folder of games for /v1, and all that its scenes may read");
    command->add_option("--max-rooms", def.api.max_rooms, "Rooms, beyond which /v1 opens no more")
        ->capture_default_str();
    command->add_option("--threads", def.threads,
                        "Threads that run rooms; by default, the CPU quota");
    command->add_option("--max-clients", def.max_clients, "Clients in all rooms together")
        ->capture_default_str();
    command->add_option("--previous-secret-file", def.credentials.previous_secret_file,
                        "File that holds FULCRUM_PREVIOUS_SECRET");
    command->add_option("--admin-token-file", def.credentials.admin_token_file,
                        "File that holds FULCRUM_ADMIN_TOKEN");
    command->add_option("--server-name", def.server_name, "Name that a token's `aud` must have");
    add_list("--allow-origin", def.allowed_origins, "Web origins whose pages may connect, or *");
    add_list("--allow-host", def.allowed_hosts,
             "The only names under which pages are the server's own");
    add_list("--trusted-proxy", def.trusted_proxies,
             "Addresses or ranges whose X-Forwarded-For is believed");
    add_storage_flags(*command, def.storage);
    command->add_option("--on-edit", options->on_edit,
                        "For a stored match whose scene has been edited: keep, or restart");
    command->add_option("--webhook", def.webhook, "URL to which rooms' events are posted");
    command->add_option("--webhook-secret-file", def.credentials.webhook_secret_file,
                        "File that holds FULCRUM_WEBHOOK_SECRET");
    command->add_flag("--watch", def.api.watch,
                      "Reload each room's scene and rules when they are saved");
    command->add_flag("--no-default-room", options->no_default_room,
                      "Serve only the rooms that /v1 opens");
    command
        ->add_option("--drain-limit", options->drain_limit,
                     "Seconds for which matches may go on after SIGTERM")
        ->capture_default_str();
    command->add_flag("--agones", options->agones, "Report to the Agones sidecar");
    command
        ->add_option("--agones-hold", options->agones_hold,
                     "Seconds that an allocation, or an allocated server, waits for a room")
        ->capture_default_str();
    command->add_option("--log-format", options->log_format, "text or json")->capture_default_str();
    command->add_option("--log-level", options->log_level, "debug, info, warning, error or off")
        ->capture_default_str();
    command->footer(
        "With FULCRUM_SECRET set, of 32 bytes or more, players need a token signed with it or\n"
        "with FULCRUM_PREVIOUS_SECRET. Without it, guests may join.\n"
        "FULCRUM_ADMIN_TOKEN turns the HTTP API on, and is the bearer token that it requires.\n"
        "FULCRUM_WEBHOOK_SECRET signs the requests to --webhook.");
    add_variables(*command);
    command->callback([options] { serve_in_log_format(*options); });
}

void add_health(CLI::App& app) {
    const auto def = std::make_shared<host::HostDef>();
    CLI::App* command =
        app.add_subcommand("health", "Exit with 0 if the server on this machine is alive");
    add_http_flags(*command, *def);
    add_variables(*command);
    command->callback([def] {
        std::signal(SIGPIPE, SIG_IGN);
        const Status status = host::probe_health(def->bind, def->http_port,
                                                 !def->credentials.certificate_file.empty());
        if (!status) throw std::runtime_error(status.error().message());
    });
}

}  // namespace fulcrum::cli
