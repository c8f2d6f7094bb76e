#include "protocol/simulation/simulated_network.hpp"

#include <stdexcept>

#include <fulcrum/protocol/link/stream_link.hpp>
#include <fulcrum/protocol/udp/udp_acceptor.hpp>

namespace fulcrum::protocol {
namespace {

/// What a stalled reader's socket takes before datagrams are dropped, or a stream's writer blocks.
constexpr std::size_t socket_buffer_size = std::size_t{208} << 10;
constexpr std::size_t tcp_segment_size = 1448;

/// One end of a connection, and the line that leads to it.
struct Station {
    DelayLine line;
    std::shared_ptr<DatagramLink> datagram;
    std::shared_ptr<StreamLink> stream;
    std::deque<DelayLine::Parcel> socket;
    std::size_t socket_size = 0;
    Instant stalled_until{};

    /// Parcels that wait out a stall are stamped when they are read, as on a real socket.
    template <class Handler>
    void read(Instant now, Handler handle) {
        while (auto parcel = line.receive(now)) {
            if (!stream && socket_size > socket_buffer_size) continue;
            socket_size += parcel->bytes.size();
            socket.push_back(*std::move(parcel));
        }
        if (now < stalled_until) return;
        for (DelayLine::Parcel& parcel : socket) {
            parcel.arrived = std::max(parcel.arrived, stalled_until);
            handle(parcel);
        }
        socket.clear();
        socket_size = 0;
    }

    void write_stream(Instant now, Station& to) const {
        if (now < stalled_until) return;
        const bool blocked = to.line.backed_up(now) || to.socket_size > socket_buffer_size;
        Bytes bytes;
        stream->poll_transmit(now, bytes, blocked ? 0 : stream_window);
        for (std::size_t sent = 0; sent < bytes.size(); sent += tcp_segment_size) {
            const std::size_t size = std::min(bytes.size() - sent, tcp_segment_size);
            to.line.send(now, ByteView(bytes).subspan(sent, size));
        }
    }

    /// `from` is the client's address, when the client is the one writing.
    void write_datagrams(Instant now, Station& to, const Path* from) const {
        if (now < stalled_until || !datagram) return;
        std::array<std::uint8_t, max_datagram_size> buffer{};
        while (const auto transmit = datagram->poll_transmit(now, buffer)) {
            to.line.send(now, transmit->bytes, from != nullptr ? *from : transmit->path);
        }
    }
};

struct Connection {
    const Link* name = nullptr;
    Station client;
    Station server;
    Path address;
    bool accepted = false;
};

}  // namespace

struct SimulatedNetwork::Impl {
    Impl(std::uint64_t seed, AuthenticatorDef def) : seeds(seed), authenticator(std::move(def)) {}

    Connection& find(const Link& client) {
        const auto found = std::ranges::find(connections, &client, &Connection::name);
        if (found == connections.end()) throw std::invalid_argument("not a client of this network");
        return *found;
    }

    Path new_address() {
        Path path{.remote = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}, .port = 40000};
        ByteWriter(std::span(path.remote).last(4)).write(++address_count);
        return path;
    }

    Connection& add(const Link& client, const NetworkConditions& conditions) {
        connections.push_back({.name = &client,
                               .client = {DelayLine(client.transport(), conditions, seeds())},
                               .server = {DelayLine(client.transport(), conditions, seeds())},
                               .address = new_address()});
        return connections.back();
    }

    void carry_stream(Instant now, Connection& connection) {
        Station& client = connection.client;
        Station& server = connection.server;
        client.write_stream(now, server);
        server.write_stream(now, client);
        for (Station* end : {&server, &client}) {
            end->read(now, [&](const DelayLine::Parcel& parcel) {
                end->stream->handle_bytes(parcel.arrived, parcel.bytes);
            });
        }
        if (!connection.accepted && server.stream->admission() != nullptr) {
            connection.accepted = true;
            admitted.push_back(server.stream);
        }
    }

    void carry_datagrams(Instant now, Connection& connection) {
        Station& client = connection.client;
        Station& server = connection.server;
        client.write_datagrams(now, server, &connection.address);
        server.write_datagrams(now, client, nullptr);
        server.read(now, [&](const DelayLine::Parcel& parcel) {
            if (server.datagram) {
                return server.datagram->handle_datagram(parcel.arrived, parcel.bytes, parcel.path);
            }
            auto outcome = acceptor.handle_datagram(now, parcel.bytes, parcel.path);
            if (!outcome.reply.empty()) client.line.send(now, outcome.reply, parcel.path);
            server.datagram = std::move(outcome.link);
            if (server.datagram) admitted.push_back(server.datagram);
        });
        client.read(now, [&](const DelayLine::Parcel& parcel) {
            if (parcel.path != connection.address) return;
            client.datagram->handle_datagram(parcel.arrived, parcel.bytes, {});
        });
    }

    std::mt19937_64 seeds;
    Authenticator authenticator;
    HandshakeLimiter limiter{Instant{}};
    UdpAcceptor acceptor{authenticator, limiter, [](ConnectionId) { return false; }};
    std::deque<Connection> connections;
    std::deque<std::shared_ptr<Link>> admitted;
    std::uint32_t address_count = 0;
};

SimulatedNetwork::SimulatedNetwork(std::uint64_t seed, AuthenticatorDef authenticator)
    : impl_(std::make_unique<Impl>(seed, std::move(authenticator))) {}

SimulatedNetwork::~SimulatedNetwork() = default;

std::shared_ptr<Link> SimulatedNetwork::connect(Instant now, Transport transport,
                                                const JoinRequest& request,
                                                const NetworkConditions& conditions) {
    if (transport == Transport::stream) {
        const std::shared_ptr<StreamLink> link = connect_stream(request, now);
        connect(now, link, conditions);
        return link;
    }
    const std::shared_ptr<DatagramLink> link = connect_datagram(request, now);
    impl_->add(*link, conditions).client.datagram = link;
    return link;
}

void SimulatedNetwork::connect(Instant now, std::shared_ptr<StreamLink> client,
                               const NetworkConditions& conditions) {
    Connection& connection = impl_->add(*client, conditions);
    connection.client.stream = std::move(client);
    connection.server.stream = accept_stream(impl_->authenticator, now);
}

std::shared_ptr<Link> SimulatedNetwork::accept() {
    if (impl_->admitted.empty()) return nullptr;
    auto link = std::move(impl_->admitted.front());
    impl_->admitted.pop_front();
    return link;
}

void SimulatedNetwork::advance(Instant now) {
    for (Connection& connection : impl_->connections) {
        if (connection.client.stream) {
            impl_->carry_stream(now, connection);
        } else {
            impl_->carry_datagrams(now, connection);
        }
    }
}

void SimulatedNetwork::set_conditions(const Link& client, const NetworkConditions& conditions) {
    Connection& connection = impl_->find(client);
    connection.client.line.set_conditions(conditions);
    connection.server.line.set_conditions(conditions);
}

void SimulatedNetwork::black_out_until(const Link& client, Instant end) {
    Connection& connection = impl_->find(client);
    connection.client.line.black_out_until(end);
    connection.server.line.black_out_until(end);
}

void SimulatedNetwork::change_address(const Link& client) {
    impl_->find(client).address = impl_->new_address();
}

void SimulatedNetwork::stall(const Link& client, End end, Instant until) {
    Connection& connection = impl_->find(client);
    (end == End::client ? connection.client : connection.server).stalled_until = until;
}

Authenticator& SimulatedNetwork::authenticator() {
    return impl_->authenticator;
}

}  // namespace fulcrum::protocol
