#include <fulcrum/client/core.hpp>

#include <utility>

#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/message.hpp>

#include "client-sample/sdk/core/session.hpp"

namespace fulcrum::client {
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
           code == CloseCode::token_required || code == CloseCode::token_expired;
}

/// From half of `delay` to all of it, so that a restarted server is not met by everyone at once.
/// The clock's last digits stand in for chance, which leaves a simulated client repeatable.
Duration scattered(Duration delay, Instant now) {
    const auto ticks = static_cast<std::uint64_t>(now.time_since_epoch().count());
    const auto draw = static_cast<int>(ticks * 0x9e3779b97f4a7c15 >> 56U);
    return delay - delay * draw / 512;
}

template <class Write>
void send_event(protocol::Link& link, Write&& write) {
    wire::Builder builder;
    link.send_reliable(protocol::Stream::events, wire::finish(builder, write(builder)));
}

}  // namespace

Core::Core(JoinDef def, Dial dial, Stopwatch stopwatch)
    : def_(std::move(def)),
      dial_(std::move(dial)),
      events_(std::make_unique<EventQueue>()),
      session_(std::make_unique<Session>(*events_, def_, std::move(stopwatch))),
      resume_key_(def_.resume_key),
      retry_delay_(first_retry_delay) {}

Core::~Core() = default;

void Core::update(Instant now, Pass pass) {
    events_->trim();
    session_->corrections().clear();
    if (state_ == ClientState::closed) return;
    if (!link_ && now >= retry_at_) connect(now);
    if (!link_) return;

    session_->update(now, *link_, pass);
    if (session_->welcomed() && state_ != ClientState::joined) on_joined();
    if (link_->closure()) on_closed(now, *link_->closure());
}

void Core::connect(Instant now) {
    const PredictionDef& prediction = session_->prediction();
    const auto neighbours = std::min<std::uint16_t>(prediction.max_bodies, UINT8_MAX);
    protocol::JoinRequest request{.room = def_.room,
                                  .token = resume_key_.empty() ? def_.token : resume_key_,
                                  .name = def_.name,
                                  .spectate = def_.spectate,
                                  .engine_revision = engine_revision,
                                  .predict = def_.prediction.enabled && !def_.spectate,
                                  .neighbours = static_cast<std::uint8_t>(neighbours)};
    if (def_.encoding == SnapshotEncoding::packed) request.codecs = {snapshot::packed_codec_id};
    link_ = dial_(request, now);
    session_->await_welcome();
}

void Core::on_joined() {
    state_ = ClientState::joined;
    closure_.reset();
    resume_key_ = link_->admission()->resume_key;
    if (watch_ != Watch{}) send_watch();
}

void Core::on_closed(Instant now, const Closure& why) {
    closure_ = why;
    const bool was_joined = state_ == ClientState::joined;
    if (was_joined) {
        lost_at_ = now;
        retry_delay_ = first_retry_delay;
    }
    const bool afresh = !was_joined && !resume_key_.empty() && is_lapsed(why.code);
    if (afresh) resume_key_.clear();
    // A server that has just restarted is met by all its clients' handshakes at once.
    const bool crowded = (!was_joined || def_.keep_trying) && why.code == CloseCode::rate_limited;
    const bool may_retry =
        def_.keep_trying ||
        (state_ == ClientState::connecting ? afresh : now - lost_at_ < def_.reconnect_for);
    const bool retrying = may_retry && (afresh || crowded || is_passing(why.code));
    if (!retrying) session_->messages().abandon();
    if (was_joined || !retrying || (def_.keep_trying && !afresh)) {
        events_->push(Disconnected{why, retrying});
        state_ = retrying ? ClientState::reconnecting : ClientState::closed;
    }
    if (!retrying) return;
    link_.reset();
    retry_at_ = afresh ? now : now + scattered(retry_delay_, now);
    retry_delay_ = std::min(2 * retry_delay_, max_retry_delay);
}

void Core::send_watch() {
    send_event(*link_, [&](wire::Builder& out) {
        const wire::Field focus(wire::write(watch_.focus.value_or(DVec3{})),
                                watch_.focus.has_value());
        return fb::CreateWatch(out, focus, watch_.stats, watch_.bodies, watch_.contacts,
                               watch_.joints, wire::optional_field(watch_.inspect));
    });
}

void Core::watch(const Watch& watch) {
    if (std::exchange(watch_, watch) != watch && state_ == ClientState::joined) send_watch();
}

Bytes Core::take_debug_data() {
    return session_->take_debug_data();
}

std::span<const BodyId> Core::drawn() const {
    return session_->replica().drawn();
}

std::vector<BodyId> Core::scripted() const {
    return session_->replica().scripted();
}

std::vector<Rope> Core::ropes() const {
    return session_->ropes();
}

std::optional<ClientEvent> Core::poll_event() {
    return events_->pop();
}

void Core::set_input(const Input& input, BodyId body) {
    session_->inputs().hold(input, body, 0);
}

void Core::hold_input(const Input& input, std::uint32_t ticks, BodyId body) {
    session_->inputs().hold(ticks > 0 ? input : Input{}, body, ticks);
}

Status Core::push(const Push& push, std::uint32_t ticks, BodyId body) {
    return session_->inputs().push(push, ticks, body);
}

Status Core::send(const CustomMessage& message) {
    if (state_ != ClientState::joined) return Error{"", "the client has not joined a room"};
    if (Status fits = wire::check_size(message); !fits) return fits;
    return session_->messages().send(message, *link_);
}

void Core::set_focus(const DVec3& position) {
    Watch next = watch_;
    next.focus = position;
    watch(next);
}

void Core::disconnect() {
    if (state_ == ClientState::closed) return;
    if (state_ == ClientState::joined) session_->messages().transmit(*link_, true);
    session_->messages().abandon();
    closure_ = {CloseCode::left, "the client has left"};
    if (link_) link_->close(closure_->code, closure_->reason);
    state_ = ClientState::closed;
}

void Core::leave() {
    if (state_ == ClientState::joined) {
        session_->messages().transmit(*link_, true);
        send_event(*link_, fb::CreateLeave);
    }
    disconnect();
}

ClientState Core::state() const {
    return state_;
}

const Closure* Core::closure() const {
    return closure_ ? &*closure_ : nullptr;
}

const std::string& Core::resume_key() const {
    return resume_key_;
}

const RoomInfo& Core::room() const {
    return session_->room();
}

const std::map<PlayerId, PlayerJoined>& Core::players() const {
    return session_->players();
}

const Properties& Core::player_properties(PlayerId player) const {
    return session_->player_properties(player);
}

ClientStats Core::stats() const {
    ClientStats stats = session_->stats();
    if (link_) stats.link = link_->stats();
    stats.prediction.active = stats.prediction.active && state_ == ClientState::joined;
    return stats;
}

std::uint64_t Core::server_tick() const {
    return session_->view().newest;
}

double Core::view_tick() const {
    return session_->view().now;
}

std::uint64_t Core::input_tick() const {
    return session_->inputs().tick();
}

std::uint64_t Core::applied_input_tick() const {
    return session_->inputs().applied_tick();
}

std::span<const ClientBody> Core::bodies() const {
    return session_->replica().bodies();
}

const ClientBody* Core::body(BodyId id) const {
    return session_->replica().find(id);
}

const ClientBody* Core::own_body() const {
    return session_->replica().own_body();
}

const ClientBody* Core::spectated_body() const {
    return session_->spectated_body();
}

std::span<const Correction> Core::corrections() const {
    return session_->corrections();
}

}  // namespace fulcrum::client
