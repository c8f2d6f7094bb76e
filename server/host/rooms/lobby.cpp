#include "host/rooms/lobby.hpp"

#include <cmath>

#include "host/net/datagram_batch.hpp"

namespace fulcrum::host {
namespace {

constexpr const char* stopping = "the server is shutting down";
constexpr std::chrono::seconds sweep_interval{10};

}  // namespace

Lobby::Lobby(EventLoop& loop, protocol::AuthenticatorDef authenticator, std::size_t max_clients,
             unsigned threads)
    : loop_(loop),
      authenticator_(screened(std::move(authenticator))),
      limiter_(current_time()),
      max_clients_(max_clients),
      pools_(threads) {}

Lobby::~Lobby() = default;

void Lobby::set_storage(std::unique_ptr<Storage> storage) {
    storage_ = std::move(storage);
    events_.is_stored = true;
    events_.on_dropped = [this](const auto& log) { storage_->events().remove(*log); };
    events_.on_displaced = [this](const auto& log) { storage_->events().set_aside(*log); };
    run_storage_round();
}

void Lobby::attach_storage(const std::shared_ptr<HostedRoom>& room, const RoomOptions& options) {
    // By way of the loop, which outlives the rooms' threads as the writers do.
    const auto wake = [&loop = loop_, weak = std::weak_ptr(room)] {
        loop.post([weak] {
            if (const auto open = weak.lock()) open->visit([](RoomServer* /*server*/) {});
        });
    };
    room->set_storage(std::make_unique<RoomStorage>(
        RoomStorage::Def{room->events(), options.close_when_empty, options.record,
                         options.script_origin, options.scene_digest, wake},
        *storage_, metrics_));
    room->visit([stored = room->storage(), record = storage_->def().record](RoomServer* server) {
        if (server) stored->open(server->room(), record);
    });
}

void Lobby::run_storage_round() {
    // A checkpoint interval is this many rounds, each of a second at most.
    const double interval = storage_->def().checkpoint_interval;
    const auto rounds = static_cast<unsigned>(std::ceil(interval));
    loop_.after(protocol::from_seconds(rounds == 0 ? 1 : interval / rounds),
                [this] { run_storage_round(); });
    ++storage_rounds_;
    for (const auto& [name, room] : rooms_) {
        // By name, so that the rooms take turns.
        const bool due =
            rounds > 0 && (storage_rounds_ + std::hash<std::string>()(name)) % rounds == 0;
        if (!due && !room->storage()->is_recording()) continue;
        room->visit([stored = room->storage(), due](RoomServer* /*server*/) {
            stored->update_recording();
            if (due && stored->saver().unwritten() == 0) stored->saver().save_if_changed();
        });
    }
}

protocol::AuthenticatorDef Lobby::screened(protocol::AuthenticatorDef authenticator) {
    authenticator.screen = [this](const protocol::Admission& admission) {
        return objection_to(admission);
    };
    return authenticator;
}

Result<std::shared_ptr<HostedRoom>> Lobby::open_room(RoomServer server,
                                                     const RoomOptions& options) {
    if (!is_ready()) return Error{"", stopping};
    if (rooms_.contains(server.room().name())) return Error{"name", "is taken by another room"};
    assets_.add(server.room().scene(), server.room().name(),
                storage_ ? &storage_->assets() : nullptr);
    const auto on_closed = [this](HostedRoom& closed) {
        loop_.post([this, &closed, alive = closed.shared_from_this()] { forget(closed); });
    };
    auto room =
        std::make_shared<HostedRoom>(std::move(server), options, pools_, metrics_, on_closed);
    rooms_.emplace(room->name(), room);
    ++unclosed_rooms_;
    ++metrics_.rooms_opened;
    if (storage_) attach_storage(room, options);
    events_.open(room->events());
    pools_.quick.schedule(room, current_time());
    return room;
}

void Lobby::forget(const HostedRoom& closed) {
    if (find_room(closed.name()).get() == &closed) rooms_.erase(closed.name());
    --unclosed_rooms_;
    events_.close(closed.events(), current_time());
    plan_sweep();
    if (closed.name() == "default" && closed.status().is_over && on_default_over_)
        on_default_over_();
}

void Lobby::adopt_events(const std::shared_ptr<EventLog>& log, Duration age) {
    events_.adopt(log, current_time(), age);
    plan_sweep();
}

void Lobby::plan_sweep() {
    if (std::exchange(sweep_is_planned_, true)) return;
    loop_.after(sweep_interval, [this] {
        sweep_is_planned_ = false;
        if (events_.sweep(current_time())) plan_sweep();
    });
}

bool Lobby::owes_checkpoints() const {
    return storage_ && (unclosed_rooms_ > 0 || storage_->is_writing());
}

bool Lobby::close_room(std::string_view name, CloseCode code, const std::string& reason) {
    const auto found = rooms_.find(name);
    if (found == rooms_.end()) return false;
    found->second->close(code, reason);
    rooms_.erase(found);
    return true;
}

void Lobby::drain(Instant deadline) {
    draining_ = true;
    for (const auto& [name, room] : rooms_) room->drain(deadline);
}

RoomTotals Lobby::totals() const {
    RoomTotals totals;
    for (const auto& [name, hosted] : rooms_) {
        const RoomStatus room = hosted->status();
        ++totals.rooms;
        totals.players += room.players;
        totals.away += room.away;
        totals.awaited += room.awaited;
        totals.spectators += room.spectators;
        totals.overloaded += room.shedding != LoadShedding{} ? 1 : 0;
        totals.unsaved += hosted->storage() && !hosted->storage()->saver().failure().empty();
        if (room.rules) ++totals.rules.at(static_cast<std::size_t>(room.rules->status));
        totals.bodies += room.bodies;
        totals.awake_bodies += room.awake_bodies;
        totals.in_use = totals.in_use || room.players > 0 || name != "default";
    }
    return totals;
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
    if (!rooms_.contains(admission.room)) {
        if (!is_ready()) return Closure{CloseCode::shutting_down, stopping};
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
    // The authenticator has asked already, but on UDP that was a round trip ago.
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
    metrics_.refused_clients.add(why.code);
    refusals_(LogLevel::info, "refused " + origin + ": " + why.message());
}

}  // namespace fulcrum::host
