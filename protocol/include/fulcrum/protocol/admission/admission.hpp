#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum::protocol {

/// What a client asks for.
struct JoinRequest {
    std::string room;   ///< Empty for the token's room, or "default" for a guest.
    std::string token;  ///< A whole JWT, or a resume key, or empty for a guest.
    std::string name;
    bool spectate = false;
    std::vector<std::uint32_t> codecs;  ///< Best first; 0, plain, is the fallback.
    std::uint32_t engine_revision = 0;
    bool predict = false;
    std::uint8_t neighbours = 0;  ///< Moving bodies to predict besides its own.
};

/// Who a client has proven to be. Whether it gets a seat is for its room to say.
struct Admission {
    std::string subject;  ///< The token's `sub`, or the id given to a guest.
    std::string room;
    std::string name;  ///< For display; may be empty.
    Role role = Role::player;
    bool guest = false;
    bool spectate = false;  ///< It asked for no body, or its role allows none.
    /// It came with a resume key, which never expires by itself: the room must close the link with
    /// `resume_expired` unless it still holds a seat for this subject and `token_id`.
    bool resumed = false;
    std::uint32_t codec = 0;
    std::uint32_t engine_revision = 0;  ///< The other end's.
    bool predict = false;               ///< On the server: as it asked, as is the next.
    std::uint8_t neighbours = 0;
    /// A client passes it as `JoinRequest::token` to get the same seat back.
    std::string resume_key;
    /// On the server: the same for a token and every resume key that descends from it. A kick
    /// revokes them all by refusing this id, with `revoked`.
    std::uint64_t token_id = 0;
    bool packed_inputs = false;  ///< On the client: the server takes them.
    /// On the server: the token's claims that mean nothing to it, as a JSON object. It is empty if
    /// there are none, and for a resume key.
    std::string claims;
};

}  // namespace fulcrum::protocol
