#include <fulcrum/host/host.hpp>

#include <csignal>

#include <fulcrum/host/processors.hpp>
#include <fulcrum/protocol/snapshot/packed.hpp>

#include "host/agones/agones.hpp"
#include "host/api/api.hpp"
#include "host/http/http_stream.hpp"
#include "host/rooms/restore.hpp"
#include "host/server/credential_files.hpp"
#include "host/server/metrics_page.hpp"
#include "host/server/playback_loop.hpp"
#include "host/server/result_delivery.hpp"
#include "host/server/routes.hpp"
#include "host/server/settings.hpp"
#include "host/storage/storage.hpp"
#include "host/transports/game_stream.hpp"
#include "host/transports/udp_service.hpp"

namespace fulcrum::host {
namespace {

using namespace std::chrono_literals;

constexpr Duration file_check_interval = 1s;
constexpr Duration drain_check_interval = 20ms;

protocol::AuthenticatorDef authenticator_for(const HostDef& def, const Settings& settings) {
    return {.secrets = settings.secrets,
            .resume_secret = settings.resume_secret,
            .audience = def.server_name,
            .codecs = {snapshot::packed_codec_id},
            .engine_revision = engine_revision,
            .calendar = [] { return std::chrono::system_clock::now().time_since_epoch() / 1s; }};
}

}  // namespace

class Host::Impl {
public:
    Impl(const HostDef& def, Settings settings, Ports ports)
        : udp_socket(std::move(ports.udp)),
          http_endpoint(ports.http.endpoint()),
          admin_endpoint(ports.admin ? std::optional(ports.admin->endpoint()) : std::nullopt),
          policy(std::move(settings.listeners)),
          lobby(loop, authenticator_for(def, settings), def.max_clients,
                def.threads != 0 ? def.threads : available_processors()),
          delivery({settings.webhook, !settings.admin_token.empty(), def.agones.has_value()},
                   lobby),
          api_(def.api, settings.admin_token, lobby, admin_router()),
          udp_(lobby, udp_socket),
          tcp_(loop, std::move(ports.tcp), policy,
               [this](Stream& stream) {
                   return make_game_stream(lobby, stream, Framing::size_prefix, stream.peer());
               }),
          http_(loop, std::move(ports.http), policy,
                [this](Stream& stream) {
                    return make_http_stream(loop, stream, router, policy.trusted_proxies);
                }),
          sources_(def.credentials),
          secret_files_({sources_.secret_file, sources_.previous_secret_file}),
          admin_token_file_({sources_.admin_token_file}),
          webhook_secret_file_({sources_.webhook_secret_file}),
          certificate_files_({sources_.certificate_file, sources_.key_file}),
          drain_limit_(def.drain_limit) {
        add_health_routes(router, lobby);
        api_.add_join_routes(router, admin_router(), settings.origins);
        add_websocket_route(router, lobby, std::move(settings.origins));
        add_asset_route(router, lobby);
        add_file_routes(router, def.files);
        add_metrics_route(admin_router(), lobby);
        api_.add(admin_router(), "GET", "/v1/server",
                 [this, name = def.server_name](const HttpRequest&, const Responder& respond) {
                     respond({.content_type = "application/json", .body = describe(name)});
                 });
        if (ports.admin) {
            add_health_routes(admin_routes_, lobby);
            admin_.emplace(loop, *std::move(ports.admin), policy, [this](Stream& stream) {
                return make_http_stream(loop, stream, admin_routes_, policy.trusted_proxies);
            });
        }
        if (const std::size_t size = settings.admin_token.size(); size > 0 && size < 16) {
            log(LogLevel::warning,
                "FULCRUM_ADMIN_TOKEN is short enough to guess; make one with "
                "`openssl rand -hex 32`");
        }
        if (sources_.has_files()) watch_files();
        if (def.allow_guests && !settings.secrets.empty()) {
            log(LogLevel::warning, "--allow-guests does nothing while a secret is set");
        }
        if (def.agones) {
            const Agones::Capacity capacity{.rooms = static_cast<std::int64_t>(def.api.max_rooms),
                                            .players = static_cast<std::int64_t>(def.max_clients)};
            agones_.emplace(*def.agones, capacity, lobby, [this] { drain(); });
        }
    }

    void drain() {
        const Instant deadline = current_time() + drain_limit_;
        if (lobby.totals().awaited > 0) {
            log(LogLevel::info, "draining: waiting up to " + std::to_string(drain_limit_ / 1s) +
                                    " s for the players to finish; a second signal stops at once");
        }
        lobby.drain(deadline);
        stop_when_drained(deadline);
    }

    void stop() {
        if (std::exchange(stopping_, true)) return;
        log(LogLevel::info, "shutting down");
        lobby.shut_down();
        delivery.begin();
        goodbyes_end_ = current_time() + shutdown_timeout;
        stop_when_quiet();
    }

    void stop_sooner() {
        if (!stopping_) return stop();
        goodbyes_end_ = current_time();
    }

    Api& api() { return api_; }

    /// A file that has gone bad is reported, and what was loaded from it stays in force.
    void reload_changed_files() {
        if (secret_files_.changed()) {
            const auto secrets = load_secrets(sources_);
            if (secrets) lobby.authenticator().set_secrets(secrets.value());
            report_reload("secrets", secrets);
        }
        if (admin_token_file_.changed()) {
            const auto token = load_admin_token(sources_);
            if (token) api_.replace_token(token.value());
            report_reload("admin token", token);
        }
        if (delivery.webhook() && webhook_secret_file_.changed()) {
            const auto key = load_webhook_key(sources_);
            if (key) delivery.webhook()->replace_key(key.value());
            report_reload("webhook secret", key);
        }
        if (certificate_files_.changed()) {
            const auto certificate = load_certificate(sources_);
            if (certificate) policy.certificate = certificate.value();
            report_reload("certificate", certificate);
        }
    }

    // In the order in which they need one another.
    EventLoop loop;
    Socket udp_socket;
    Endpoint http_endpoint;
    std::optional<Endpoint> admin_endpoint;
    ListenerPolicy policy;
    Router router;
    Lobby lobby;
    ResultDelivery delivery;
    std::optional<PlaybackLoop> playback;

private:
    /// For what players should not reach.
    Router& admin_router() { return admin_endpoint ? admin_routes_ : router; }

    template <class T>
    static void report_reload(const std::string& what, const Result<T>& outcome) {
        if (outcome) return log(LogLevel::info, "reloaded the " + what);
        log(LogLevel::error, "kept the old " + what + ": " + outcome.error().message());
    }

    void watch_files() {
        loop.after(file_check_interval, [this] {
            watch_files();
            reload_changed_files();
        });
    }

    [[nodiscard]] std::string describe(const std::string& name) const {
        const RoomTotals totals = lobby.totals();
        JsonObject server;
        server.add("name", name).add("draining", !lobby.is_ready());
        server.add("rooms", totals.rooms).add("players", totals.players);
        if (agones_ && !agones_->public_address().address.empty()) {
            JsonObject ports;
            for (const auto& [use, port] : agones_->public_address().ports) ports.add(use, port);
            server.add("address", agones_->public_address().address).add("ports", ports);
        }
        return server.json().text;
    }

    void stop_when_drained(Instant deadline) {
        if (lobby.rooms().empty() || current_time() >= deadline) {
            lobby.shut_down();
            delivery.begin();
            return stop_when_handed_over(current_time() +
                                         std::min<Duration>(drain_limit_, handover_timeout));
        }
        loop.after(drain_check_interval, [this, deadline] { stop_when_drained(deadline); });
    }

    void stop_when_handed_over(Instant deadline, bool has_said_so = false) {
        const bool waits = lobby.has_no_rooms() && delivery.is_pending();
        if ((lobby.has_no_rooms() && !waits) || current_time() >= deadline) return stop();
        if (waits && !has_said_so && !stopping_) {
            log(LogLevel::info,
                "draining: waiting for the backend to take the last results; a "
                "second signal stops at once");
        }
        loop.after(drain_check_interval, [this, deadline, said = has_said_so || waits] {
            stop_when_handed_over(deadline, said);
        });
    }

    /// It must be quiet twice, since the disk's last word reaches followers by way of the loop.
    void stop_when_quiet(bool was_quiet = false) {
        const bool is_stored = !lobby.owes_checkpoints();
        const bool is_said = lobby.is_deserted() && !tcp_.is_writing() && !http_.is_writing() &&
                             !(admin_ && admin_->is_writing()) && !delivery.is_sending();
        const bool quiet = is_stored && (is_said || current_time() >= goodbyes_end_);
        if (quiet && was_quiet) {
            delivery.report();
            return loop.stop();
        }
        loop.after(5ms, [this, quiet] { stop_when_quiet(quiet); });
    }

    Router admin_routes_;
    Api api_;
    UdpService udp_;
    TcpListener tcp_;
    TcpListener http_;
    std::optional<TcpListener> admin_;
    CredentialSources sources_;
    FileWatch secret_files_;
    FileWatch admin_token_file_;
    FileWatch webhook_secret_file_;
    FileWatch certificate_files_;
    Duration drain_limit_;
    bool stopping_ = false;
    Instant goodbyes_end_;
    std::optional<Agones> agones_;
};

Result<std::unique_ptr<Host>> Host::create(const HostDef& def) {
    auto settings = settings_of(def);
    if (!settings) return settings.error();
    auto ports = bind_ports(def, settings.value());
    if (!ports) return ports.error();
    Result<std::optional<DataFolder>> opened = DataFolder::open(def.storage);
    if (!opened) return opened.error();
    std::optional<DataFolder>& folder = opened.value();
    // With a secret, resume keys follow from that, and end when it is rotated.
    if (folder && settings->secrets.empty()) settings->resume_secret = folder->resume_secret();

    auto impl = std::make_unique<Impl>(def, std::move(settings).value(), std::move(ports).value());
    if (folder) {
        impl->lobby.set_storage(
            std::make_unique<Storage>(def.storage, *std::move(folder), impl->lobby.metrics()));
        if (const Status loaded = impl->lobby.storage()->events().load(); !loaded)
            return loaded.error();
    }
    return std::unique_ptr<Host>(new Host(std::move(impl)));
}

Host::Host(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

Host::~Host() = default;

Status Host::open_room(RoomDef def) {
    // Rules in C++ serve one room, so no other could be made like it.
    if (def.name == "default" && !def.rules) impl_->lobby.set_served_scene(def.scene);
    return resume_or_open(impl_->lobby, std::move(def));
}

Status Host::restore_rooms(const std::shared_ptr<WatchedScene>& default_source) {
    if (Status resumed = resume_others(impl_->lobby); !resumed) return resumed;
    impl_->api().watch_rooms(default_source);
    return {};
}

Status Host::play(const storage::Recording& unread, std::uint64_t from) {
    return impl_->playback.emplace(unread, from, impl_->lobby).open();
}

void Host::serve_assets(const Scene& scene) {
    impl_->lobby.assets().add(scene, "", nullptr);
}

std::vector<std::string> Host::greeting(const std::string& what) const {
    const bool tls = impl_->policy.certificate != nullptr;
    const auto url_of = [tls](Endpoint page) {
        if (is_wildcard(page.address)) page.address = parse_address("127.0.0.1").value();
        return (tls ? "https://" : "http://") + to_string(page) + '/';
    };
    const std::string game = to_string(game_endpoint());
    std::vector<std::string> lines{
        "Serving " + what + " on udp://" + game + (tls ? " and tls://" : " and tcp://") + game,
        "Open " + url_of(http_endpoint())};
    if (impl_->admin_endpoint) lines.push_back("Admin port at " + url_of(*impl_->admin_endpoint));
    return lines;
}

void Host::run() {
    impl_->loop.run();
}

Status Host::await_checkpoints() {
    Storage* storage = impl_->lobby.storage();
    return storage != nullptr ? storage->await_checkpoints() : Status();
}

void Host::stop() {
    impl_->loop.post([impl = impl_.get()] { impl->stop(); });
}

void Host::handle_signals() {
    impl_->loop.on_signals({SIGINT, SIGTERM, SIGHUP}, [impl = impl_.get()](int signal) {
        if (signal == SIGHUP) return impl->reload_changed_files();
        if (signal == SIGTERM && impl->lobby.is_ready()) return impl->drain();
        impl->stop_sooner();
    });
}

Lobby& Host::lobby() {
    return impl_->lobby;
}

Router& Host::router() {
    return impl_->router;
}

EventLoop& Host::loop() {
    return impl_->loop;
}

const Endpoint& Host::game_endpoint() const {
    return impl_->udp_socket.endpoint();
}

const Endpoint& Host::http_endpoint() const {
    return impl_->http_endpoint;
}

}  // namespace fulcrum::host
