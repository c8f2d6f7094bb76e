#include <fulcrum/host/server.hpp>

#include <fulcrum/host/host.hpp>
#include <fulcrum/protocol/link/rates.hpp>

#include "host/net/address.hpp"

namespace fulcrum {

struct Server::Impl {
    std::unique_ptr<host::Host> host;
};

Result<Server> Server::create(const ServerDef& def) {
    host::HostDef settings{.bind = def.bind,
                           .port = def.port,
                           .http_port = def.http_port,
                           .threads = def.threads,
                           .drain_limit = def.drain_limit,
                           .allow_guests = def.allow_guests};
    settings.credentials.secret = def.secret;
    settings.storage = {def.data, protocol::in_seconds(def.checkpoint_interval), def.record,
                        def.recording_quota};
    Result<std::unique_ptr<host::Host>> host = host::Host::create(settings);
    if (!host) return host.error();
    return Server(std::make_unique<Impl>(Impl{std::move(host).value()}));
}

Server::Server(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

Status Server::open_room(RoomDef def) {
    return impl_->host->open_room(std::move(def));
}

void Server::handle_signals() {
    impl_->host->handle_signals();
}

Status Server::run() {
    impl_->host->run();
    return impl_->host->await_checkpoints();
}

void Server::stop() {
    impl_->host->stop();
}

std::uint16_t Server::port() const {
    return impl_->host->game_endpoint().port;
}

std::uint16_t Server::http_port() const {
    return impl_->host->http_endpoint().port;
}

}  // namespace fulcrum
