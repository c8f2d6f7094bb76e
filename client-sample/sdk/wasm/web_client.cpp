#include "client-sample/sdk/wasm/web_client.hpp"

#include <algorithm>
#include <limits>

#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/wire/values.hpp>

#include "client-sample/sdk/wasm/describe.hpp"

#ifdef __wasm__
/// In ms.
__attribute__((import_module("host"), import_name("now"))) double host_now();
#endif

namespace fulcrum::web {
namespace {

using client::Pass;

/// A page that has been frozen for longer must not take that for the server's silence.
constexpr Duration longest_link_step = std::chrono::seconds(2);
/// After this long with no frame, the timer keeps the prediction going.
constexpr Duration longest_frame_gap = std::chrono::milliseconds(100);

double in_milliseconds(Duration time) {
    return 1000 * protocol::in_seconds(time);
}

/// Built natively, this is only for tests, which must repeat.
client::Core::Stopwatch host_stopwatch() {
#ifdef __wasm__
    return [] { return protocol::from_seconds(host_now() / 1000); };
#else
    return {};
#endif
}

}  // namespace

WebClient::WebClient(JoinDef def)
    : core_(
          std::move(def),
          [this](const protocol::JoinRequest& request, Instant) { return dial(request); },
          host_stopwatch()) {}

std::shared_ptr<protocol::Link> WebClient::dial(protocol::JoinRequest request) {
    joins_afresh_ = request.token.empty();
    if (dialling_ == Dialling::no) dialling_ = Dialling::due;
    if (dialling_ != Dialling::answered) return nullptr;
    dialling_ = Dialling::no;
    if (joins_afresh_) request.token = std::move(token_);
    outbox_ = {};
    return link_ = protocol::connect_stream(request, link_time_);
}

void WebClient::open(Instant now, std::string_view token) {
    if (!awaits_socket()) return;
    dialling_ = Dialling::answered;
    token_ = token;
    update(now, Pass::messages);
}

void WebClient::receive(Instant now, ByteView message) {
    if (!link_) return;
    std::array<std::uint8_t, protocol::MessageQueue::prefix_size> prefix{};
    ByteWriter(prefix).write(static_cast<std::uint32_t>(message.size()));
    link_->handle_bytes(link_time(now), prefix);
    link_->handle_bytes(link_time(now), message);

    const bool was_joined = core_.state() == ClientState::joined;
    const std::uint64_t newest = core_.server_tick();
    update(now, Pass::messages);
    if (was_joined) count_snapshots(now, newest);
}

void WebClient::lose(Instant now, std::string_view reason) {
    open(now, {});
    if (link_) link_->close(CloseCode::connection_lost, reason);
    update(now, Pass::messages);
}

Instant WebClient::link_time(Instant now) {
    return link_time_ += std::min(now - std::exchange(called_at_, now), longest_link_step);
}

void WebClient::flush(Instant now) {
    if (!link_) return;
    scratch_.clear();
    link_->poll_transmit(link_time(now), scratch_, std::numeric_limits<std::size_t>::max());
    outbox_.push_bytes(scratch_);
}

void WebClient::update(Instant now, Pass pass) {
    link_time(now);
    core_.update(now, pass);
    flush(now);
    if (pass < Pass::unseen_frame || core_.state() != ClientState::joined) return;
    moved_.insert(moved_.end(), core_.drawn().begin(), core_.drawn().end());
    for (const Correction& correction : core_.corrections()) corrections_.push_back(correction);
}

const double* WebClient::tick(Instant now) {
    const bool has_frames = now - drawn_at_ < longest_frame_gap;
    const std::size_t moved_before = moved_.size();
    update(now, has_frames ? Pass::input : Pass::unseen_frame);

    const PlayerId player = core_.room().player;
    table_.clear(core_.view_tick());
    for (const BodyId id : std::span(moved_).subspan(moved_before)) {
        const ClientBody* body = core_.body(id);
        if (body && body->owner == player) table_.add(*body, player);
    }
    if (moved_.size() > 4 * core_.bodies().size()) {
        std::erase_if(moved_, [&](BodyId id) { return !core_.body(id); });
        std::ranges::sort(moved_);
        moved_.erase(std::unique(moved_.begin(), moved_.end()), moved_.end());
    }
    return table_.finish();
}

const double* WebClient::frame(Instant now) {
    drawn_at_ = now;
    update(now, Pass::frame);
    table_.clear(core_.view_tick());
    for (const BodyId id : moved_) {
        const ClientBody* body = core_.body(id);
        if (body) table_.add(*body, core_.room().player);
    }
    moved_.clear();
    return table_.finish();
}

/// A stream loses nothing, but the server may skip a snapshot, or the view may have passed it.
void WebClient::count_snapshots(Instant now, std::uint64_t newest_before) {
    if (core_.server_tick() <= newest_before) return;
    const auto ticks = static_cast<double>(core_.server_tick() - newest_before);
    const double due = std::max(std::round(ticks / core_.room().send_interval), 1.0);
    const bool late = core_.view_tick() > static_cast<double>(core_.server_tick());
    snapshots_due_.add(now, due);
    snapshots_missed_.add(now, late ? due : due - 1);
}

const std::uint8_t* WebClient::next_message() {
    const std::optional<ByteView> message = outbox_.front();
    if (!message) return nullptr;
    value_.clear().bytes(*message);
    outbox_.pop_message();
    return value_.data();
}

const std::uint8_t* WebClient::next_notice() {
    value_.clear();
    while (const std::optional<ClientEvent> event = core_.poll_event()) {
        if (write_notice(*event)) return value_.data();
    }
    if (write_state_notice()) return value_.data();
    if (!corrections_.empty()) {
        const auto& [body, from, to] = corrections_.front();
        value_.object("kind", "correction", "body", body, "from", from, "to", to);
        corrections_.pop_front();
    } else if (const Bytes debug = core_.take_debug_data(); !debug.empty()) {
        value_.object("kind", "debug", "data",
                      *fb::GetMessage(debug.data())->content_as_DebugData());
    } else if (dialling_ == Dialling::due) {
        dialling_ = Dialling::asked;
        value_.object("kind", "dial", "afresh", joins_afresh_);
    } else {
        return nullptr;
    }
    return value_.data();
}

bool WebClient::write_notice(const ClientEvent& event) {
    if (const auto* e = std::get_if<BodySpawned>(&event))
        return write_body_notice("spawn", e->body);
    if (const auto* e = std::get_if<BodyChanged>(&event))
        return write_body_notice("changed", e->body);

    if (std::holds_alternative<Joined>(event)) {
        value_.object("kind", "joined", "room", core_.room(), "tick", core_.view_tick(),
                      "resumeKey", core_.resume_key());
    } else if (const auto* ended = std::get_if<Disconnected>(&event)) {
        value_.object("kind", "disconnected", "code", to_string(ended->closure.code), "reason",
                      ended->closure.reason, "retrying", ended->retrying);
    } else if (const auto* removed = std::get_if<BodyRemoved>(&event)) {
        value_.object("kind", "remove", "body", removed->body);
    } else if (const auto* arrived = std::get_if<ShapeArrived>(&event)) {
        value_.object("kind", "shape", "hash", [&] { value_.big_integer(arrived->shape_hash); });
    } else if (const auto* lost = std::get_if<MessageUnconfirmed>(&event)) {
        value_.object("kind", "unconfirmed", "name", lost->message.name, "data",
                      lost->message.data);
    } else if (const auto* told = std::get_if<RoomEvent>(&event)) {
        value_.object("kind", "event", "event", *told);
    } else {
        return false;
    }
    return true;
}

bool WebClient::write_state_notice() {
    for (const BodyId id : core_.scripted()) states_.try_emplace(id);
    for (auto next = states_.begin(); next != states_.end(); ++next) {
        const ClientBody* body = core_.body(next->first);
        const std::string_view state = body ? body->state : std::string_view();
        if (state == next->second && !state.empty()) continue;
        value_.object("kind", "state", "body", next->first, "state", Json{state});
        next->second = state;
        if (state.empty()) states_.erase(next);
        return true;
    }
    return false;
}

bool WebClient::write_body_notice(const char* kind, BodyId id) {
    const ClientBody* body = core_.body(id);
    if (!body) return false;
    const auto hash = [&] { value_.big_integer(body->shape_hash); };
    const auto row = [&] { value_.list(FrameTable::row_of(*body, core_.room().player)); };
    value_.object("kind", kind, "body", *body, "hash", hash, "row", row);
    return true;
}

const std::uint8_t* WebClient::shape_of(BodyId id) {
    const ClientBody* body = core_.body(id);
    if (!body || !body->shape) return nullptr;
    value_.clear().put(*body->shape);
    return value_.data();
}

const std::uint8_t* WebClient::ropes() {
    const std::vector<client::Rope> all = core_.ropes();
    value_.clear().begin(ValueWriter::Tag::list, all.size());
    for (const client::Rope& rope : all) value_.list(rope);
    return value_.data();
}

const std::uint8_t* WebClient::stats() {
    const ClientStats stats = core_.stats();
    const double loss = snapshots_missed_.rate() / std::max(snapshots_due_.rate(), 1.0);
    value_.clear().object("roundTripMs", in_milliseconds(stats.link.last_round_trip), "delayMs",
                          in_milliseconds(stats.view_delay), "loss", loss, "bytesInPerSecond",
                          stats.link.receive_rate, "bytesOutPerSecond", stats.link.send_rate,
                          "prediction", stats.prediction);
    return value_.data();
}

}  // namespace fulcrum::web
