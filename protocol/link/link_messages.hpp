// The messages of schemas/link.fbs as plain values.
#pragma once

#include <optional>
#include <variant>

#include <fulcrum/protocol/limits.hpp>

#include "protocol/admission/credential.hpp"

namespace fulcrum::protocol {

struct Challenge {
    std::uint16_t version = protocol_version;
    Key nonce{};
};

struct Hello {
    std::uint16_t version = protocol_version;
    JoinRequest request;  ///< Its token lacks the signature.
    Bytes proof;
};

struct Accept {
    Admission admission;  ///< Its resume key is not sent; `resume` is.
    Credential resume;
};

struct Ping {
    std::uint32_t id = 0;
};

struct Pong {
    std::uint32_t id = 0;
};

/// `monostate` stands for a kind of message from a later release, which is to be ignored.
using LinkMessage = std::variant<std::monostate, Challenge, Hello, Accept, Closure, Ping, Pong>;

[[nodiscard]] bool is_link_message(ByteView bytes);
[[nodiscard]] Bytes encode(const LinkMessage& message);
/// Takes any bytes, at any alignment. Empty if they are malformed.
[[nodiscard]] std::optional<LinkMessage> decode_link_message(ByteView bytes);

[[nodiscard]] Hello hello_for(JoinRequest request, const Credential& credential);
[[nodiscard]] Accept accept_for(const Admission& admission, std::uint32_t engine_revision);
/// What the client that sent `request` keeps of the server's answer.
[[nodiscard]] Admission admission_from(const Accept& accept, const JoinRequest& request);
[[nodiscard]] Closure version_mismatch(std::uint16_t client, std::uint16_t server);
/// A reason that the other end gave, made safe to show.
[[nodiscard]] Closure closure_from_peer(std::uint16_t code, std::string_view reason);

}  // namespace fulcrum::protocol
