#include "client-sample/sdk/native/connector.hpp"

#include <array>
#include <random>

namespace fulcrum::client {
namespace {

using protocol::DelayLine;

/// How long one of several addresses may stay silent before the next is tried.
constexpr std::chrono::seconds address_patience{2};
/// So that an update ends, however fast the server sends.
constexpr int max_reads = 2048;

bool adds_faults(const NetworkConditions& c) {
    return c.delay > Duration{} || c.jitter > Duration{} || c.loss > 0 || c.duplicates > 0 ||
           c.reordering > 0 || c.bits_per_second > 0;
}

}  // namespace

Result<std::unique_ptr<Connector>> Connector::create(const ClientDef& def) {
    const Result<Endpoint> endpoint = parse_endpoint(def.address);
    if (!endpoint) return endpoint.error();
    Result<std::vector<SocketAddress>> addresses = resolve(endpoint.value());
    if (!addresses) return addresses.error();

    auto connector = std::make_unique<Connector>();
    connector->name_ = def.address;
    connector->scheme_ = endpoint->scheme;
    connector->addresses_ = std::move(addresses).value();
    connector->conditions_ = def.conditions;
    if (endpoint->scheme == Scheme::tls) {
        const Result<SecurePipe> secure = prepare_tls(endpoint->host, def.trusted_certificates);
        if (!secure) return secure.error();
        connector->secure_ = secure.value();
    }
    return connector;
}

protocol::Link* Connector::link() const {
    return stream_ ? static_cast<protocol::Link*>(stream_.get()) : datagrams_.get();
}

std::shared_ptr<protocol::Link> Connector::dial(const protocol::JoinRequest& request, Instant now) {
    if (scheme_ == Scheme::udp) {
        datagrams_ = protocol::connect_datagram(request, now);
    } else {
        stream_ = protocol::connect_stream(request, now);
    }
    if (adds_faults(conditions_)) {
        std::random_device seed;
        inbound_.emplace(link()->transport(), conditions_, seed());
        outbound_.emplace(link()->transport(), conditions_, seed());
    }
    heard_ = false;
    failure_.reset();
    addresses_tried_ = 0;
    unsent_.clear();
    open_pipe(now);
    if (stream_) return stream_;
    return datagrams_;
}

void Connector::open_pipe(Instant now) {
    if (addresses_tried_++ > 0) address_ = (address_ + 1) % addresses_.size();
    opened_at_ = now;
    pipe_ = std::make_unique<Socket>(addresses_[address_], scheme_ != Scheme::udp);
    if (secure_) pipe_ = secure_(std::move(pipe_));
}

void Connector::fail(Instant now, const Error& error) {
    if (!heard_ && addresses_tried_ < addresses_.size() && error.field.empty())
        return open_pipe(now);
    if (heard_ && datagrams_) {
        // The network may have changed under the client, and a session survives a new address.
        if (now - opened_at_ < address_patience) return;
        addresses_tried_ = 0;
        return open_pipe(now);
    }
    failure_ = Error{(heard_ ? "lost " : "cannot reach ") + name_, error.message()};
    fails_at_ = now + conditions_.delay + conditions_.jitter;
    pipe_.reset();
}

void Connector::deliver(Instant arrived, ByteView bytes) {
    if (stream_) return stream_->handle_bytes(arrived, bytes);
    datagrams_->handle_datagram(arrived, bytes, {});
}

void Connector::receive(Instant now) {
    if (pipe_ && !heard_ && addresses_tried_ < addresses_.size() &&
        now - opened_at_ > address_patience) {
        open_pipe(now);
    }
    std::array<std::uint8_t, 16384> buffer;  // NOLINT(*-member-init): it is filled as it is used.
    for (int reads = 0; pipe_ && reads < max_reads; ++reads) {
        const Result<std::size_t> size = pipe_->read(buffer);
        if (!size) fail(now, size.error());
        if (!size || size.value() == 0) break;
        heard_ = true;
        const ByteView bytes(buffer.data(), size.value());
        inbound_ ? inbound_->send(now, bytes) : deliver(now, bytes);
    }
    while (const auto parcel = inbound_ ? inbound_->receive(now) : std::nullopt) {
        deliver(parcel->arrived, parcel->bytes);
    }
    if (failure_ && now >= fails_at_)
        link()->close(CloseCode::connection_lost, failure_->message());
}

void Connector::transmit(Instant now) {
    const auto emit = [&](ByteView bytes) {
        outbound_ ? outbound_->send(now, bytes) : write(now, bytes);
    };
    if (datagrams_) {
        std::array<std::uint8_t, protocol::max_datagram_size> buffer{};
        while (const auto datagram = datagrams_->poll_transmit(now, buffer)) emit(datagram->bytes);
    } else if (stream_) {
        if (!unsent_.empty()) write(now, {});
        scratch_.clear();
        stream_->poll_transmit(now, scratch_, unsent_.empty() ? protocol::stream_window : 0);
        if (!scratch_.empty()) emit(scratch_);
    }
    while (const auto parcel = outbound_ ? outbound_->receive(now) : std::nullopt) {
        write(now, parcel->bytes);
    }
}

void Connector::write(Instant now, ByteView bytes) {
    if (!pipe_) return;
    if (datagrams_) {
        if (const Result<std::size_t> sent = pipe_->write(bytes); !sent) fail(now, sent.error());
        return;
    }
    append(unsent_, bytes);
    while (!unsent_.empty()) {
        // A failure shows on the next read, after the server's last words.
        const Result<std::size_t> sent = pipe_->write(unsent_);
        if (!sent || sent.value() == 0) return;
        unsent_.erase(unsent_.begin(), unsent_.begin() + static_cast<std::ptrdiff_t>(sent.value()));
    }
}

void Connector::flush(Instant now) {
    while (const auto parcel = outbound_ ? outbound_->receive(Instant::max()) : std::nullopt) {
        write(now, parcel->bytes);
    }
    inbound_.reset();
    outbound_.reset();
    // A socket that is closed with bytes unread resets the connection, and the goodbye is lost.
    receive(now);
    transmit(now);
}

}  // namespace fulcrum::client
