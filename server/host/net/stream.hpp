// A TCP connection, with or without TLS, and the protocol that is spoken on it. Both are for the
// I/O thread alone.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/protocol/session.hpp>

#include "host/net/address.hpp"

namespace fulcrum::host {

/// Its stream owns it. Other threads reach it by posting to the loop with a weak pointer.
class StreamHandler {
public:
    virtual ~StreamHandler() = default;
    virtual void on_start() = 0;
    virtual void on_data(ByteView bytes) = 0;
    /// `Stream::unwritten` has fallen.
    virtual void on_written() = 0;
    virtual void on_deadline() = 0;
    /// The other end has closed, or the socket has failed. Nothing is called after this.
    virtual void on_end(const std::string& reason) = 0;
};

class Stream {
public:
    virtual ~Stream() = default;

    [[nodiscard]] virtual const Endpoint& peer() const = 0;
    /// Starts `handler`, in place of the present one.
    virtual void hand_over(std::shared_ptr<StreamHandler> handler) = 0;

    virtual void write(Bytes bytes) = 0;
    /// Without a copy, for bytes that outlive the stream or that `owner` keeps.
    virtual void write_lasting(ByteView bytes, std::shared_ptr<const void> owner) = 0;
    /// What the system has not yet taken. While this is large, nothing more is read.
    [[nodiscard]] virtual std::size_t unwritten() const = 0;

    /// One read that is already under way may still complete.
    virtual void pause_reading(bool paused) = 0;
    /// Replaces the last one.
    virtual void set_deadline(std::optional<Duration> from_now) = 0;
    /// Lets the handler go, writes what is left, and closes.
    virtual void finish() = 0;
};

}  // namespace fulcrum::host
