#include "host/rooms/hosted_room.hpp"

#include "host/net/datagram_batch.hpp"
#include "host/net/event_loop.hpp"

namespace fulcrum::host {
namespace {

/// One for each thread, not for each room, since it is large and is empty between ticks.
DatagramBatch& outgoing_batch() {
    thread_local const auto batch = std::make_unique<DatagramBatch>();
    return *batch;
}

std::string describe(const Connection& connection, const std::string& room) {
    return "room " + room + ": " + connection.link()->admission()->subject + " (" +
           connection.origin() + ")";
}

}  // namespace

HostedRoom::HostedRoom(RoomServer server, WorkerPool& pool,
                       std::function<void(HostedRoom&)> on_failure)
    : name_(server.room().name()),
      tick_rate_(server.room().scene().world.tick_rate),
      pool_(pool),
      on_failure_(std::move(on_failure)),
      server_(std::move(server)) {
    server_->room().add_observer(*this);
}

void HostedRoom::visit(Visitor visitor) {
    {
        const std::scoped_lock lock(mutex_);
        visitors_.push_back(std::move(visitor));
    }
    pool_.schedule(shared_from_this(), current_time());
}

void HostedRoom::admit(std::shared_ptr<Connection> connection) {
    visit([this, connection = std::move(connection)](RoomServer*) { seat(connection); });
}

void HostedRoom::close(CloseCode code, std::string reason) {
    visit([this, code, reason = std::move(reason)](RoomServer*) { shut(code, reason); });
}

template <class Work>
void HostedRoom::guarded(Work work) {
    try {
        work();
    } catch (const std::exception& error) {
        log(LogLevel::error, "room " + name_ + " failed, and is closed: " + error.what());
        shut(CloseCode::internal_error, "the room failed");
        on_failure_(*this);
    }
}

void HostedRoom::run() {
    std::vector<Visitor> visitors;
    {
        const std::scoped_lock lock(mutex_);
        visitors.swap(visitors_);
    }
    for (const Visitor& visitor : visitors)
        guarded([&] { visitor(server_ ? &*server_ : nullptr); });

    const auto is_idle = [&] { return clients_.empty() && (!server_ || server_->idle()); };
    const Instant now = current_time();
    if (!schedule_ && !is_idle()) schedule_.emplace(tick_rate_, now);
    // A closed room has no tick to wait for before it says goodbye.
    if (schedule_ && (now >= schedule_->due() || !server_)) tick(now);
    if (is_idle()) return schedule_.reset();
    // One tick a turn: a room that is behind queues after the others that are due, not before them.
    pool_.schedule(shared_from_this(), std::max(schedule_->due(), current_time()));
}

void HostedRoom::seat(const std::shared_ptr<Connection>& connection) {
    Client& client = clients_.emplace_back(Client{connection, connection->link()});
    if (!server_) return client.link->close(closure_.code, closure_.reason);
    client.seated = server_->admit(client.link) != no_player;
    if (!client.seated) return;
    const protocol::Admission& admission = *client.link->admission();
    comings_and_goings_(LogLevel::info, describe(*connection, name_) +
                                            (admission.resumed ? " came back as " : " joined as ") +
                                            std::string(to_string(admission.role)));
}

void HostedRoom::shut(CloseCode code, const std::string& reason) {
    if (!server_) return;
    // After a failure the room's own state cannot be trusted to say goodbye.
    if (code != CloseCode::internal_error) server_->close_all(code, reason);
    for (const Client& client : clients_) client.link->close(code, reason);
    closure_ = {code, reason};
    server_.reset();
}

void HostedRoom::tick(Instant now) {
    if (now >= schedule_->due()) {
        if (protocol::in_seconds(now - schedule_->due()) * tick_rate_ >= 1.0) ++counters_.late;
        if (const std::uint64_t dropped = schedule_->take(now); dropped > 0) {
            counters_.dropped += dropped;
            overload_(LogLevel::warning, "room " + name_ + " cannot keep up, and dropped " +
                                             std::to_string(dropped) + " ticks");
        }
    }
    for (const Client& client : clients_) client.connection->feed();
    if (server_) {
        guarded([&] { server_->tick(now, {.executor = &pool_}); });
        ++counters_.ticks;
    }

    DatagramBatch& batch = outgoing_batch();
    const Instant stepped = current_time();
    std::erase_if(clients_, [&](const Client& client) {
        const bool finished = client.connection->flush(stepped, batch);
        if (finished) report_departure(client);
        return finished;
    });
    batch.send();
}

void HostedRoom::on_report(const Report& report) {
    const std::string line = "room " + name_ + ": ";
    switch (report.kind) {
        case Report::Kind::print: return prints_(LogLevel::info, line + report.text);
        case Report::Kind::error: return rule_errors_(LogLevel::error, line + report.text);
        case Report::Kind::event:
            return prints_(LogLevel::debug, line + "event " + report.name + ' ' + report.text);
    }
}

void HostedRoom::report_departure(const Client& client) {
    const Closure& why = *client.link->closure();
    const char* verb = !client.seated ? " was refused: "
                       : why.by_peer  ? " left: "
                                      : " was disconnected: ";
    comings_and_goings_(LogLevel::info, describe(*client.connection, name_) + verb + why.message());
}

}  // namespace fulcrum::host
