#include <fulcrum/protocol/udp/datagrams.hpp>

#include <fulcrum/base/byte_io.hpp>

#include "protocol/link/link_messages.hpp"

namespace fulcrum::protocol {

static_assert(1 + sizeof(Echo) + 2 + max_reason_size <= min_initial_size,
              "A refusal must be no larger than the datagram that caused it");

Bytes encode(const Initial& initial) {
    const std::size_t size =
        5 + initial.noise.size() + initial.cookie.size() + initial.hello.size();
    Bytes datagram(std::max(size, min_initial_size));
    ByteWriter writer(datagram);
    writer.write(static_cast<std::uint8_t>(DatagramType::initial));
    writer.write(initial.version);
    writer.put(initial.noise);
    writer.put(initial.cookie);
    writer.write(static_cast<std::uint16_t>(initial.hello.size()));
    writer.put(initial.hello);
    return datagram;
}

std::optional<Initial> decode_initial(ByteView datagram) {
    if (datagram.size() < min_initial_size || datagram.size() > max_datagram_size) return {};
    ByteReader reader(datagram);
    if (DatagramType{reader.read<std::uint8_t>()} != DatagramType::initial) return {};
    Initial initial{.version = reader.read<std::uint16_t>()};
    if (initial.version != protocol_version) {
        initial.noise = reader.take(sizeof(Echo));
        return initial;
    }
    initial.noise = reader.take(NoiseHandshake::overhead);
    initial.cookie = reader.take(cookie_size);
    initial.hello = reader.take(reader.read<std::uint16_t>());
    if (!reader.ok()) return {};
    return initial;
}

Echo echo_of(ByteView noise) {
    Echo echo{};
    std::ranges::copy(noise.first(echo.size()), echo.begin());
    return echo;
}

Bytes encode_reply(DatagramType type, const Echo& echo, ByteView body) {
    Bytes datagram(1 + echo.size() + body.size());
    ByteWriter writer(datagram);
    writer.write(static_cast<std::uint8_t>(type));
    writer.put(echo);
    writer.put(body);
    return datagram;
}

Bytes encode_closure(const Closure& closure) {
    Bytes body(2 + closure.reason.size());
    ByteWriter writer(body);
    writer.write(static_cast<std::uint16_t>(closure.code));
    writer.put(as_bytes(closure.reason));
    return body;
}

Closure decode_closure(ByteView body) {
    ByteReader reader(body);
    const auto code = reader.read<std::uint16_t>();
    return closure_from_peer(code, as_text(reader.rest()));
}

std::optional<ConnectionId> connection_of(ByteView datagram) {
    ByteReader reader(datagram);
    const DatagramType type{reader.read<std::uint8_t>()};
    const auto id = reader.read<ConnectionId>();
    if (type != DatagramType::data || !reader.ok()) return {};
    return id;
}

}  // namespace fulcrum::protocol
