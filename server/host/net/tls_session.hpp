#pragma once

#include <span>
#include <system_error>

#include <fulcrum/base/bytes.hpp>

#include "host/net/tls.hpp"

struct ssl_st;  // NOLINT(readability-identifier-naming)

namespace fulcrum::host {

/// One end of TLS, on a socket that it does not own. It blocks only if the socket does.
class TlsSession {
public:
    enum class Outcome : std::uint8_t { done, wants_read, wants_write, ended, failed };
    /// After `wants_read` or `wants_write`, wait for the socket and make the same call again.
    struct Step {
        Outcome outcome = Outcome::done;
        std::size_t size = 0;  ///< Bytes read or written.
        std::error_code error{};
    };

    TlsSession(const TlsContext& context, int descriptor);
    TlsSession(const TlsSession&) = delete;
    TlsSession& operator=(const TlsSession&) = delete;
    ~TlsSession();

    /// Before `connect`: the name or address that the server's certificate must have.
    [[nodiscard]] bool expect(std::string host);
    Step accept();
    Step connect();
    Step read(std::span<std::uint8_t> buffer);
    Step write(ByteView bytes);
    /// Sends the closing alert, and does not wait for the other end's.
    Step shut_down();

private:
    struct SocketBio;
    template <class Call>
    Step attempt(Call call);

    ssl_st* ssl_ = nullptr;
    int descriptor_;
    Step stop_;  ///< Why the socket last gave or took nothing.
};

}  // namespace fulcrum::host
