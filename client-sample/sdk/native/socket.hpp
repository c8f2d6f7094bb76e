// The system's sockets, never blocking. A polled client needs no event loop, so it has none.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <fulcrum/base/bytes.hpp>

#include "client-sample/sdk/native/endpoint.hpp"

namespace fulcrum::client {

struct SocketAddress {
    int family = 0;
    Bytes bytes;  ///< A `sockaddr`.
};

/// Blocks while it asks the system. Gives at least one address, best first.
Result<std::vector<SocketAddress>> resolve(const Endpoint& endpoint);

/// Something that carries bytes. A call gives how many it moved, which is 0 if it would have had
/// to wait, or else why it failed. A stream's end is a failure.
class Pipe {
public:
    virtual ~Pipe() = default;
    virtual Result<std::size_t> read(std::span<std::uint8_t> buffer) = 0;
    virtual Result<std::size_t> write(ByteView bytes) = 0;
};

class Socket final : public Pipe {
public:
    /// Starts to connect. A failure shows when the socket is used.
    Socket(const SocketAddress& address, bool is_stream);
    ~Socket() override;
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;

    Result<std::size_t> read(std::span<std::uint8_t> buffer) override;
    Result<std::size_t> write(ByteView bytes) override;

private:
    std::intptr_t handle_ = -1;
    bool is_stream_;
    int failure_ = 0;  ///< Of opening or connecting.
};

}  // namespace fulcrum::client
