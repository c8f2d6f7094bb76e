#include <fulcrum/protocol/udp/udp_acceptor.hpp>

#include "protocol/link/link_messages.hpp"

namespace fulcrum::protocol {
namespace {

std::uint32_t second_of(Instant now) {
    return static_cast<std::uint32_t>(now.time_since_epoch() / std::chrono::seconds(1));
}

UdpAcceptor::Outcome refuse(const Initial& initial, const Closure& why) {
    return {
        .reply = encode_reply(DatagramType::refusal, echo_of(initial.noise), encode_closure(why)),
        .refusal = why};
}

}  // namespace

UdpAcceptor::UdpAcceptor(const Authenticator& authenticator, HandshakeLimiter& limiter,
                         std::function<bool(ConnectionId)> in_use)
    : authenticator_(authenticator),
      limiter_(limiter),
      in_use_(std::move(in_use)),
      cookie_key_(random_key()) {}

UdpAcceptor::Outcome UdpAcceptor::handle_datagram(Instant now, ByteView datagram,
                                                  const Path& path) {
    while (!deadlines_.empty() &&
           (deadlines_.front().first <= now || deadlines_.size() >= max_pending_handshakes)) {
        forget(deadlines_.front().second);
        deadlines_.pop_front();
    }
    if (const auto id = connection_of(datagram)) return confirm(now, *id, datagram, path);
    if (const auto initial = decode_initial(datagram)) return handle_initial(now, *initial, path);
    return {};
}

UdpAcceptor::Cookie UdpAcceptor::cookie_for(const Path& path, std::uint32_t second) const {
    std::array<std::uint8_t, 6> numbers{};
    ByteWriter subject(numbers);
    subject.write(second);
    subject.write(path.port);
    const Key mac = hmac_sha256(cookie_key_, {numbers, path.remote});

    Cookie cookie{};
    ByteWriter writer(cookie);
    writer.write(second);
    writer.put(ByteView(mac).first(writer.room()));
    return cookie;
}

bool UdpAcceptor::is_proven(Instant now, ByteView cookie, const Path& path) const {
    const auto issued = ByteReader(cookie).read<std::uint32_t>();
    return second_of(now) - issued < handshake_timeout.count() &&
           secrets_equal(cookie, cookie_for(path, issued));
}

UdpAcceptor::Outcome UdpAcceptor::handle_initial(Instant now, const Initial& initial,
                                                 const Path& path) {
    if (initial.version != protocol_version) {
        return refuse(initial, version_mismatch(initial.version, protocol_version));
    }
    const Echo echo = echo_of(initial.noise);
    if (!is_proven(now, initial.cookie, path)) {
        return {.reply = encode_reply(DatagramType::retry, echo, cookie_for(path, second_of(now)))};
    }
    if (const auto repeat = attempts_.find({path, echo}); repeat != attempts_.end()) {
        return {.reply = pending_.at(repeat->second).response};
    }
    if (!limiter_.allow(now, path.remote)) return refuse(initial, too_many_handshakes());
    return respond(now, initial, path);
}

UdpAcceptor::Outcome UdpAcceptor::respond(Instant now, const Initial& initial, const Path& path) {
    const auto message = decode_link_message(initial.hello);
    const auto* hello = message ? std::get_if<Hello>(&*message) : nullptr;
    if (hello == nullptr || hello->version != initial.version) {
        return refuse(initial, {CloseCode::protocol_error, "the client sent a malformed Hello"});
    }
    // Trying a key costs hashes alone. The key agreement is spent on those who hold one.
    NoiseHandshake noise(initial.hello, Key{});
    auto verdict = authenticator_.admit(hello->request, [&](const Key& key) {
        noise = NoiseHandshake(initial.hello, key);
        return noise.read_first(initial.noise).has_value();
    });
    if (const auto* refusal = std::get_if<Closure>(&verdict)) return refuse(initial, *refusal);
    auto& admission = std::get<Admission>(verdict);

    const ConnectionId id = unused_id();
    Bytes payload(sizeof(id));
    ByteWriter(payload).write(id);
    append(payload, encode(accept_for(admission, authenticator_.engine_revision())));
    const auto second_message = noise.write_second(random_key(), payload);
    if (!second_message) {
        return refuse(initial, {CloseCode::protocol_error, "the client's ephemeral key is weak"});
    }

    const Echo echo = echo_of(initial.noise);
    Bytes response = encode_reply(DatagramType::response, echo, *second_message);
    pending_.emplace(id, Pending{{id, noise.split(), std::move(admission), path}, echo, response});
    attempts_.emplace(Attempt{path, echo}, id);
    deadlines_.emplace_back(now + handshake_timeout, id);
    return {.reply = std::move(response)};
}

UdpAcceptor::Outcome UdpAcceptor::confirm(Instant now, ConnectionId id, ByteView datagram,
                                          const Path& path) {
    const auto found = pending_.find(id);
    if (found == pending_.end()) return {};
    auto link = std::make_unique<UdpLink>(Side::server, now);
    link->establish(found->second.session, now);
    link->handle_datagram(now, datagram, path);
    if (!link->confirmed()) return {};
    // The keys serve this one link. A second would count from 0 again, and repeat its nonces.
    forget(id);
    return {.link = std::move(link), .id = id};
}

void UdpAcceptor::forget(ConnectionId id) {
    const auto found = pending_.find(id);
    if (found == pending_.end()) return;
    attempts_.erase({found->second.session.path, found->second.echo});
    pending_.erase(found);
}

ConnectionId UdpAcceptor::unused_id() const {
    while (true) {
        const auto id = static_cast<ConnectionId>(random_number());
        if (!pending_.contains(id) && !in_use_(id)) return id;
    }
}

}  // namespace fulcrum::protocol
