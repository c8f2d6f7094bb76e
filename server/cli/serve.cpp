#include <sys/resource.h>

#include <csignal>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/embedded.hpp"
#include "cli/games.hpp"
#include "cli/watch.hpp"
#include "host/health_probe.hpp"
#include "host/host.hpp"
#include "host/rooms/room_def.hpp"

namespace fulcrum::cli {
namespace {

constexpr unsigned max_threads = 256;

struct ServeOptions {
    std::string scene = "cubes";
    std::string log_level = "info";
    bool watch = false;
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

/// The usual soft limit of 1,024 descriptors is there for programs that still use `select`.
void raise_descriptor_limit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

std::string url_of(const host::Host& server, host::Endpoint page) {
    if (host::is_wildcard(page.address)) page.address = host::parse_address("127.0.0.1").value();
    return (server.uses_tls() ? "https://" : "http://") + to_string(page) + '/';
}

std::string greeting(const host::Host& server, const std::string& scene) {
    const std::string game = to_string(server.game_endpoint());
    const std::optional<host::Endpoint>& admin = server.admin_endpoint();
    return "Serving " + scene + " on udp://" + game +
           (server.uses_tls() ? " and tls://" : " and tcp://") + game + "\nOpen " +
           url_of(server, server.http_endpoint()) + '\n' +
           (admin ? "Admin port at " + url_of(server, *admin) + '\n' : "");
}

void serve(ServeOptions options) {
    host::set_log_level(log_level_of(options.log_level));
    if (options.host.threads > max_threads) {
        throw BadInput("--threads: must be at most " + std::to_string(max_threads));
    }
    if (options.host.max_clients == 0) throw BadInput("--max-clients: must be at least 1");
    options.host.credentials.secret = variable("FULCRUM_SECRET");
    options.host.credentials.previous_secret = variable("FULCRUM_PREVIOUS_SECRET");
    options.host.api.admin_token = variable("FULCRUM_ADMIN_TOKEN");
    options.host.api.games.bundled = load_game;
    for (const EmbeddedFile& file : viewer_files())
        options.host.files.push_back({file.path, file.bytes});
    Watcher watcher(options.scene);
    const auto scene = std::make_shared<const Scene>(
        or_exit(options.watch ? watcher.load() : open_scene(options.scene)));
    print_warnings(*scene);
    RoomServer room(or_exit(host::create_room({.scene = scene})), host::current_time);

    raise_descriptor_limit();
    std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
    const auto server = or_exit(host::Host::create(options.host));
    server->handle_signals();
    or_exit(server->lobby().open_room(std::move(room)));
    print(greeting(*server, options.scene));
    const std::jthread watching = options.watch ? watcher.start(*server) : std::jthread();
    server->run();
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

}  // namespace

void add_serve(CLI::App& app) {
    const auto options = std::make_shared<ServeOptions>();
    host::HostDef& def = options->host;
    CLI::App* command = app.add_subcommand("serve", "Serve a scene as the room 'default'");
    const auto add_list = [&](const char* flag, std::vector<std::string>& list, const char* help) {
        command->add_option(flag, list, help)->delimiter(',')->allow_extra_args(false);
    };
    command->add_option("scene", options->scene, "A scene file, or a bundled game")
        ->capture_default_str();
    command->add_option("--port", def.port, "Port for UDP and TCP; 0 for any")
        ->capture_default_str();
    add_http_flags(*command, def);
    command->add_option("--admin-port", def.admin_port,
                        "Port that takes /v1 off --http-port; 0 for any");
    command->add_option("--admin-bind", def.admin_bind, "Address for --admin-port, if not --bind");
    command->add_option("--games", def.api.games.folder,
                        "Folder of games for /v1, and all that its scenes may read");
    command->add_option("--max-rooms", def.api.max_rooms, "Rooms, beyond which /v1 opens no more")
        ->capture_default_str();
    command->add_option("--tls-key", def.credentials.key_file,
                        "PEM private key, if it is in a file of its own");
    command->add_option("--threads", def.threads,
                        "Threads that run rooms; by default, the CPU quota");
    command->add_option("--max-clients", def.max_clients, "Clients in all rooms together")
        ->capture_default_str();
    command->add_option("--secret-file", def.credentials.secret_file,
                        "File that holds FULCRUM_SECRET");
    command->add_option("--previous-secret-file", def.credentials.previous_secret_file,
                        "File that holds FULCRUM_PREVIOUS_SECRET");
    command->add_option("--server-name", def.server_name, "Name that a token's `aud` must have");
    command->add_flag("--allow-guests", def.allow_guests,
                      "Without a secret, admit anyone even beyond loopback");
    add_list("--allow-origin", def.allowed_origins, "Web origins whose pages may connect, or *");
    add_list("--trusted-proxy", def.trusted_proxies,
             "Addresses or ranges whose X-Forwarded-For is believed");
    command->add_flag("--watch", options->watch,
                      "Reload the scene and its rules when they are saved");
    command->add_option("--log-level", options->log_level, "debug, info, warning, error or off")
        ->capture_default_str();
    command->footer(
        "With FULCRUM_SECRET set, of 32 bytes or more, players need a token signed with it or\n"
        "with FULCRUM_PREVIOUS_SECRET. Without it, guests may join.\n"
        "FULCRUM_ADMIN_TOKEN turns the HTTP API on, and is the bearer token that it requires.");
    add_variables(*command);
    command->callback([options] { serve(*options); });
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
