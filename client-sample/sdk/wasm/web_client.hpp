#pragma once

#include <deque>

#include <fulcrum/client/core.hpp>
#include <fulcrum/protocol/link/message_queue.hpp>
#include <fulcrum/protocol/link/rates.hpp>
#include <fulcrum/protocol/link/stream_link.hpp>

#include "client-sample/sdk/wasm/frame_table.hpp"
#include "client-sample/sdk/wasm/value_writer.hpp"

namespace fulcrum::web {

/// The core, for a host that is called back with WebSocket messages, timers and frames. Its
/// functions are those of interface.h.
class WebClient {
public:
    explicit WebClient(JoinDef def);

    [[nodiscard]] client::Core& core() { return core_; }
    /// It has given a `dial` notice, and has had no answer.
    [[nodiscard]] bool awaits_socket() const { return dialling_ == Dialling::asked; }

    void open(Instant now, std::string_view token);
    void receive(Instant now, ByteView message);
    void lose(Instant now, std::string_view reason);
    /// Gathers what the link has to send.
    void flush(Instant now);
    const double* tick(Instant now);
    const double* frame(Instant now);

    const std::uint8_t* next_message();
    const std::uint8_t* next_notice();
    const std::uint8_t* shape_of(BodyId id);
    const std::uint8_t* ropes();
    const std::uint8_t* stats();

private:
    /// How far an attempt to join has come. The host may need time to fetch a token.
    enum class Dialling : std::uint8_t { no, due, asked, answered };

    std::shared_ptr<protocol::Link> dial(protocol::JoinRequest request);
    void update(Instant now, client::Pass pass);
    Instant link_time(Instant now);
    void count_snapshots(Instant now, std::uint64_t newest_before);
    /// False if the host has no use for it.
    bool write_notice(const ClientEvent& event);
    bool write_body_notice(const char* kind, BodyId id);
    /// False unless a script's state differs from what the host has.
    bool write_state_notice();

    client::Core core_;
    std::shared_ptr<protocol::StreamLink> link_;
    Dialling dialling_ = Dialling::no;
    bool joins_afresh_ = false;
    std::string token_;
    Instant called_at_{};
    Instant link_time_{};
    protocol::MessageQueue outbox_;
    Bytes scratch_;

    Instant drawn_at_{};
    std::vector<BodyId> moved_;  ///< Since the last frame. It may repeat itself.
    std::deque<Correction> corrections_;
    std::map<BodyId, std::string> states_;  ///< As the host was last told them.
    FrameTable table_;
    ValueWriter value_;
    protocol::RateMeter snapshots_due_{1.0, {}};
    protocol::RateMeter snapshots_missed_{1.0, {}};
};

}  // namespace fulcrum::web

/// Its name in C.
struct FulcrumWeb : fulcrum::web::WebClient {
    using WebClient::WebClient;
};
