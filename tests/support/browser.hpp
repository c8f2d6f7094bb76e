#pragma once

#include <iosfwd>

#include "client-sample/sdk/wasm/web_client.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {

/// A seat whose client is driven as the TypeScript SDK drives it: through the WebAssembly module's
/// C interface, by messages, a timer and frames. It can log each call and what each frame came to,
/// for tests/client-sample/support/replay.js to hold the module itself to.
class Browser {
public:
    /// `log` may be null, and must outlive this.
    Browser(Match& match, const Peer& peer, std::ostream* log);
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    /// Its `link` stands for the WebSocket.
    [[nodiscard]] Match::Seat& seat() const { return seat_; }

    /// Hands over the messages that have come, as a page does whether or not it is shown.
    void read_socket();
    void fire_timer();
    /// Gives the real time that it took.
    Duration draw_frame();

    void set_input(const Input& input, BodyId body);
    [[nodiscard]] bool push(const Push& push, BodyId body);
    [[nodiscard]] bool send(const CustomMessage& message);
    void close(bool keep_seat);

private:
    class Socket;

    template <class... Arguments>
    void log(const char* call, const Arguments&... arguments);
    [[nodiscard]] bool is_closed() const { return seat_->state() == ClientState::closed; }
    /// In ms.
    [[nodiscard]] double now() const;
    /// Passes on what the client has to send and to say.
    void attend();

    Match& match_;
    Peer peer_;
    std::ostream* log_;
    Match::Seat& seat_;
    std::unique_ptr<FulcrumWeb> client_;
    std::shared_ptr<Socket> socket_;
    std::uint64_t messages_sent_ = 0;
};

}  // namespace fulcrum::test
