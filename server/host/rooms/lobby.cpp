#include "host/rooms/lobby.hpp"

#include "host/net/datagram_batch.hpp"

namespace fulcrum::host {
namespace {

constexpr const char* stopping = "the server is shutting down";

}  // namespace

Lobby::Lobby(EventLoop& loop, protocol::GateDef gate, std::size_t max_clients, unsigned threads)
    : loop_(loop),
      gate_(screened(std::move(gate))),
      limiter_(current_time()),
      max_clients_(max_clients),
      pool_(threads) {}

protocol::GateDef Lobby::screened(protocol::GateDef gate) {
    gate.screen = [this](const protocol::Admission& admission) { return objection_to(admission); };
    return gate;
}

Result<std::shared_ptr<HostedRoom>> Lobby::open_room(RoomServer server) {
    if (!open_) return Error{"", stopping};
    if (rooms_.contains(server.room().name())) return Error{"name", "is taken by another room"};
    auto room = std::make_shared<HostedRoom>(std::move(server), pool_, [this](HostedRoom& failed) {
        loop_.post([this, gone = failed.shared_from_this()] {
            if (find_room(gone->name()) == gone) rooms_.erase(gone->name());
        });
    });
    rooms_.emplace(room->name(), room);
    pool_.schedule(room, current_time());
    return room;
}

bool Lobby::close_room(std::string_view name, CloseCode code, const std::string& reason) {
    const auto found = rooms_.find(name);
    if (found == rooms_.end()) return false;
    found->second->close(code, reason);
    rooms_.erase(found);
    return true;
}

void Lobby::shut_down() {
    open_ = false;
    for (const auto& [name, room] : rooms_) room->close(CloseCode::shutting_down, stopping);
    rooms_.clear();
}

std::shared_ptr<HostedRoom> Lobby::find_room(std::string_view name) const {
    const auto found = rooms_.find(name);
    return found == rooms_.end() ? nullptr : found->second;
}

std::optional<Closure> Lobby::objection_to(const protocol::Admission& admission) const {
    if (!open_) return Closure{CloseCode::shutting_down, stopping};
    if (!rooms_.contains(admission.room)) {
        return Closure{CloseCode::no_such_room, "there is no room named '" + admission.room + "'"};
    }
    if (client_count_ >= max_clients_) {
        return Closure{CloseCode::server_full, "the server has its limit of " +
                                                   std::to_string(max_clients_) +
                                                   " clients (--max-clients)"};
    }
    return {};
}

void Lobby::enter(const std::shared_ptr<Connection>& connection) {
    const protocol::Admission& admission = *connection->link()->admission();
    // The gate has asked already, but on UDP that was a round trip ago.
    const auto objection = objection_to(admission);
    ++client_count_;
    if (!objection) return find_room(admission.room)->admit(connection);

    report_refusal(connection->origin(), *objection);
    connection->link()->close(objection->code, objection->reason);
    // With no room to keep time for it, the link says all its goodbyes at once.
    const auto batch = std::make_unique<DatagramBatch>();
    for (Instant now = current_time(); !connection->flush(now, *batch);)
        now += std::chrono::seconds(1);
    batch->send();
}

void Lobby::report_refusal(const std::string& origin, const Closure& why) {
    refusals_(LogLevel::info, "refused " + origin + ": " + why.message());
}

}  // namespace fulcrum::host
