#include <fulcrum/client/client_core.hpp>

#include <utility>

#include "client-sample/sdk/cpp/core/session.hpp"
#include "wire/events.hpp"
#include "wire/message.hpp"

namespace fulcrum {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_retry_delay = 100ms;
constexpr Duration max_retry_delay = 2s;

/// The server may well take the client again.
bool is_passing(CloseCode code) {
    return code == CloseCode::timed_out || code == CloseCode::connection_lost ||
           code == CloseCode::too_slow || code == CloseCode::shutting_down ||
           code == CloseCode::server_full;
}

/// A resume key is of no more use, though the token that it came from may be.
bool is_lapsed(CloseCode code) {
    return code == CloseCode::resume_expired || code == CloseCode::bad_token ||
           code == CloseCode::token_required;
}

}  // namespace

/// Keeps a link up, and hands it to the session.
class ClientCore::Impl {
public:
    Impl(JoinDef def, Dial dial)
        : session(events, def), def_(std::move(def)), dial_(std::move(dial)) {}

    void update(Instant now) {
        events.trim();
        if (state == ClientState::closed) return;
        if (!link && now >= retry_at_) connect(now);
        if (!link) return;

        session.update(now, *link);
        if (session.welcomed() && state != ClientState::joined) on_joined();
        if (link->closure()) on_closed(now, *link->closure());
    }

    template <class Write>
    void send(Write&& write) {
        builder_.Clear();
        link->send_reliable(protocol::Stream::events, wire::finish(builder_, write(builder_)));
    }

    void send_focus() {
        if (!focus || state != ClientState::joined) return;
        send([&](wire::Builder& out) { return fb::CreateWatch(out, wire::field(*focus)); });
    }

    void close() {
        if (state == ClientState::closed) return;
        closure = {CloseCode::left, "the client has left"};
        if (link) link->close(closure->code, closure->reason);
        state = ClientState::closed;
    }

    client::EventQueue events;
    client::Session session;
    std::shared_ptr<protocol::Link> link;
    ClientState state = ClientState::connecting;
    std::optional<Closure> closure;
    std::string resume_key;
    std::optional<DVec3> focus;

private:
    void connect(Instant now) {
        const PredictionDef& prediction = session.prediction();
        const auto neighbours = std::min<std::uint16_t>(prediction.max_bodies, UINT8_MAX);
        protocol::JoinRequest request{.room = def_.room,
                                      .token = resume_key.empty() ? def_.token : resume_key,
                                      .name = def_.name,
                                      .spectate = def_.spectate,
                                      .engine_revision = engine_revision,
                                      .predict = prediction.enabled,
                                      .neighbours = static_cast<std::uint8_t>(neighbours)};
        if (def_.encoding == SnapshotEncoding::packed) request.codecs = {snapshot::packed_codec_id};
        link = dial_(request, now);
        session.await_welcome();
    }

    void on_joined() {
        state = ClientState::joined;
        closure.reset();
        resume_key = link->admission()->resume_key;
        send_focus();
    }

    void on_closed(Instant now, const Closure& why) {
        closure = why;
        const bool was_joined = state == ClientState::joined;
        if (was_joined) {
            lost_at_ = now;
            retry_delay_ = first_retry_delay;
        }
        const bool afresh = !was_joined && !resume_key.empty() && is_lapsed(why.code);
        if (afresh) resume_key.clear();
        // A server that has just restarted is met by all its clients' handshakes at once.
        const bool crowded = !was_joined && why.code == CloseCode::rate_limited;
        const bool retrying = state != ClientState::connecting &&
                              (afresh || crowded || is_passing(why.code)) &&
                              now - lost_at_ < def_.reconnect_for;
        if (was_joined || !retrying) events.push(Disconnected{why, retrying});

        state = retrying ? ClientState::reconnecting : ClientState::closed;
        if (!retrying) return;
        link.reset();
        retry_at_ = afresh ? now : now + retry_delay_;
        retry_delay_ = std::min(2 * retry_delay_, max_retry_delay);
    }

    JoinDef def_;
    Dial dial_;
    Instant lost_at_{};
    Instant retry_at_ = Instant::min();
    Duration retry_delay_{};
    wire::Builder builder_;
};

ClientCore::ClientCore(JoinDef def, Dial dial)
    : impl_(std::make_unique<Impl>(std::move(def), std::move(dial))) {}
ClientCore::ClientCore(ClientCore&&) noexcept = default;
ClientCore& ClientCore::operator=(ClientCore&&) noexcept = default;
ClientCore::~ClientCore() = default;

void ClientCore::update(Instant now) {
    impl_->update(now);
}

std::optional<ClientEvent> ClientCore::poll_event() {
    return impl_->events.pop();
}

void ClientCore::set_input(const Input& input, BodyId body) {
    impl_->session.inputs().hold(input, body, 0);
}

void ClientCore::hold_input(const Input& input, std::uint32_t ticks, BodyId body) {
    impl_->session.inputs().hold(ticks > 0 ? input : Input{}, body, ticks);
}

Status ClientCore::push(const Push& push, std::uint32_t ticks, BodyId body) {
    return impl_->session.inputs().push(push, ticks, body);
}

Status ClientCore::send(const CustomMessage& message) {
    if (state() != ClientState::joined) return Error{"", "the client has not joined a room"};
    if (Status fits = wire::check_size(message); !fits) return fits;
    impl_->send([&](wire::Builder& out) { return wire::write(out, message); });
    return {};
}

void ClientCore::set_focus(const DVec3& position) {
    if (std::exchange(impl_->focus, position) != position) impl_->send_focus();
}

void ClientCore::disconnect() {
    impl_->close();
}

void ClientCore::leave() {
    if (state() == ClientState::joined) impl_->send(fb::CreateLeave);
    impl_->close();
}

ClientState ClientCore::state() const {
    return impl_->state;
}

const Closure* ClientCore::closure() const {
    return impl_->closure ? &*impl_->closure : nullptr;
}

const std::string& ClientCore::resume_key() const {
    return impl_->resume_key;
}

const RoomInfo& ClientCore::room() const {
    return impl_->session.room();
}

const std::map<PlayerId, PlayerJoined>& ClientCore::players() const {
    return impl_->session.players();
}

ClientStats ClientCore::stats() const {
    ClientStats stats = impl_->session.stats();
    if (impl_->link) stats.link = impl_->link->stats();
    stats.prediction.active = stats.prediction.active && state() == ClientState::joined;
    return stats;
}

std::uint64_t ClientCore::server_tick() const {
    return impl_->session.view().newest;
}

double ClientCore::view_tick() const {
    return impl_->session.view().now;
}

std::uint64_t ClientCore::input_tick() const {
    return impl_->session.inputs().tick();
}

std::uint64_t ClientCore::applied_input_tick() const {
    return impl_->session.inputs().applied_tick();
}

std::span<const ClientBody> ClientCore::bodies() const {
    return impl_->session.replica().bodies();
}

const ClientBody* ClientCore::body(BodyId id) const {
    return impl_->session.replica().find(id);
}

const ClientBody* ClientCore::own_body() const {
    return impl_->session.replica().own_body();
}

}  // namespace fulcrum
