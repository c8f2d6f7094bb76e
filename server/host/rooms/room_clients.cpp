#include "host/rooms/room_clients.hpp"

#include <algorithm>

#include <fulcrum/base/prefetch.hpp>
#include <fulcrum/protocol/udp/udp_link.hpp>

#include "host/net/datagram_batch.hpp"
#include "host/net/event_loop.hpp"

namespace fulcrum::host {

namespace {

/// One for each thread, not for each room, since it is large and is empty between ticks.
DatagramBatch& outgoing_batch() {
    thread_local const auto batch = std::make_unique<DatagramBatch>();
    return *batch;
}

/// A crowd is mostly on UDP, and asking a link what it is would wait for the very memory.
void prefetch_client(const Connection& connection, const protocol::Link& link) {
    constexpr std::size_t connection_size = 128;
    prefetch(&connection, connection_size);
    prefetch(&link, sizeof(protocol::UdpLink));
}

std::string describe(const Connection& connection) {
    return connection.link()->admission()->subject + " (" + connection.origin() + ")";
}

}  // namespace

void RoomClients::admit(const std::shared_ptr<Connection>& connection, RoomServer* server) {
    Client& client = clients_.emplace_back(Client{connection, connection->link()});
    if (!server) return client.link->close(closure_.code, closure_.reason);
    ++waiting_;
    seat_waiting(*server);
}

void RoomClients::seat_waiting(RoomServer& server) {
    while (waiting_ > 0 && server.has_time_to_admit()) {
        seat(clients_[clients_.size() - waiting_--], server);
    }
}

void RoomClients::seat(Client& client, RoomServer& server) {
    const protocol::Admission& admission = *client.link->admission();
    if (!client.link->is_open()) return;
    if (!seats_.claim(admission, current_time()))
        return client.link->close(CloseCode::room_full,
                                  "the room's last seats are held for others");
    client.player = server.admit(client.link);
    seats_.release(admission.subject);
    if (client.player == no_player) return;
    if (server.room().player(client.player)->identity.plays()) awaited_.insert(client.player);
    log_(LogLevel::info,
         describe(*client.connection) + (admission.resumed ? " came back as " : " joined as ") +
             std::string(to_string(admission.role)),
         room_name_);
}

void RoomClients::share_out(Executor& helpers, WorkerCount& count,
                            const std::function<void(std::span<Client>)>& work) {
    const Instant start = current_time();
    const unsigned workers = count.choose(&helpers);
    parallel_for(&helpers, workers, clients_.size(),
                 [&](std::size_t begin, std::size_t end, unsigned) {
                     work(std::span(clients_).subspan(begin, end - begin));
                 });
    count.observe(current_time() - start, workers);
}

void RoomClients::feed(Executor& helpers) {
    share_out(helpers, feeders_, [](std::span<Client> some) {
        for (std::size_t n = 0; n < some.size(); ++n) {
            if (n + 1 < some.size()) prefetch_client(*some[n + 1].connection, *some[n + 1].link);
            some[n].connection->feed();
        }
    });
}

void RoomClients::close_all(const Closure& why) {
    closure_ = why;
    waiting_ = 0;
    for (const Client& client : clients_) client.link->close(why.code, why.reason);
}

void RoomClients::hold_kicks(const EventLog& events, bool can_be_stored) {
    for (Client& client : clients_) {
        const auto& why = client.link->closure();
        if (!why || (why->code != CloseCode::kicked && why->code != CloseCode::revoked)) continue;
        if (client.kick_event == 0) client.kick_event = events.latest().number;
        client.is_held = can_be_stored && events.newest().number < client.kick_event;
    }
}

void RoomClients::transmit(Instant now, Executor& helpers) {
    share_out(helpers, transmitters_, [now](std::span<Client> some) {
        DatagramBatch& batch = outgoing_batch();
        for (std::size_t n = 0; n < some.size(); ++n) {
            if (n + 1 < some.size()) prefetch_client(*some[n + 1].connection, *some[n + 1].link);
            Client& client = some[n];
            if (!client.is_held) client.finished = client.connection->flush(now, batch);
        }
        batch.send();
    });
    const bool sample = meter_.links_are_due(now);
    for (Client& client : clients_) {
        if (!client.finished && !sample) continue;
        const Carrier carrier = client.connection->carrier();
        const LinkStats link = client.link->stats();
        meter_.count_traffic(carrier, link, client.counted);
        client.finished ? report_departure(client) : meter_.sample_path(carrier, link);
    }
    waiting_ = static_cast<std::size_t>(
        std::ranges::count(std::span(clients_).last(waiting_), false, &Client::finished));
    std::erase_if(clients_, [](const Client& client) { return client.finished; });
}

void RoomClients::report_departure(const Client& client) {
    const Closure& why = *client.link->closure();
    const bool seated = client.player != no_player;
    if (why.code == CloseCode::left) awaited_.erase(client.player);
    (seated ? metrics_.disconnects : metrics_.refused_clients).add(why.code);
    const char* verb = !seated ? " was refused: " : why.by_peer ? " left: " : " was disconnected: ";
    log_(LogLevel::info, describe(*client.connection) + verb + why.message(), room_name_);
}

}  // namespace fulcrum::host
