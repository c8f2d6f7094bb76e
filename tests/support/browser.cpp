#include "tests/support/browser.hpp"

#include <cstring>
#include <iomanip>
#include <numeric>
#include <ostream>

#include <fulcrum/protocol/link/link_base.hpp>

#include "client-sample/sdk/wasm/interface.h"

namespace fulcrum::test {
namespace {

using Numbers = std::vector<double>;

// A log has a line of JSON for each call. Bytes and text are in hexadecimal.

void write_argument(std::ostream& out, double number) {
    out << std::setprecision(17) << number;
}

void write_argument(std::ostream& out, ByteView bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const unsigned byte : bytes) text += {digits[byte / 16], digits[byte % 16]};
    out << '"' << text << '"';
}

void write_argument(std::ostream& out, const std::string& text) {
    write_argument(out, as_bytes(text));
}

void write_argument(std::ostream& out, const Numbers& numbers) {
    out << '[';
    for (const double& number : numbers) {
        write_argument(out << (&number == numbers.data() ? "" : ","), number);
    }
    out << ']';
}

/// The contents of a value whose tag is `bytes`.
ByteView bytes_of(FulcrumValue value) {
    std::uint32_t size = 0;
    std::memcpy(&size, value + 1, sizeof size);
    return {value + 1 + sizeof size, size};
}

}  // namespace

/// It only holds bytes, for the network on one side and the browser on the other.
class Browser::Socket final : public protocol::LinkBase<protocol::StreamLink> {
public:
    explicit Socket(Instant now) : LinkBase(protocol::Side::client, now) {}

    void handle_bytes(Instant, ByteView bytes) override {
        if (!closure()) incoming.push_bytes(bytes);
    }
    void poll_transmit(Instant, Bytes& out, std::size_t room) override {
        if (room == 0 || closure()) return;
        append(out, outgoing_.bytes());
        outgoing_ = {};
    }
    std::size_t allowance(Instant) override { return 0; }
    void send_unreliable(ByteView message) override { outgoing_.push_message(message); }
    void send_reliable(protocol::Stream, ByteView message) override { send_unreliable(message); }
    [[nodiscard]] std::size_t backlog(protocol::Stream) const override { return outgoing_.size(); }
    [[nodiscard]] Transport transport() const override { return Transport::stream; }
    [[nodiscard]] LinkStats stats() const override { return {}; }
    [[nodiscard]] bool finished() const override { return closure() != nullptr; }

    protocol::MessageQueue incoming;

private:
    protocol::MessageQueue outgoing_;
};

template <class... Arguments>
void Browser::log(const char* call, const Arguments&... arguments) {
    if (!log_) return;
    *log_ << "[\"" << call << '"';
    (write_argument(*log_ << ',', arguments), ...);
    *log_ << "]\n";
}

Browser::Browser(Match& match, const Peer& peer, std::ostream* log)
    : match_(match), peer_(peer), log_(log), seat_(match.seats.emplace_back()) {
    const JoinDef& join = peer.join;
    const bool packed = join.encoding == SnapshotEncoding::packed;
    const PredictionDef& prediction = join.prediction;
    const double smoothing = 1000 * protocol::in_seconds(prediction.smoothing);
    this->log("create", join.room, join.name, join.resume_key, join.spectate, packed, true,
              prediction.enabled, prediction.max_bodies, smoothing);
    client_.reset(web_create(join.room.data(), join.room.size(), join.name.data(), join.name.size(),
                             join.resume_key.data(), join.resume_key.size(), join.spectate, packed,
                             true, prediction.enabled, prediction.max_bodies, smoothing));
    seat_.hosted = &client_->core();
    fire_timer();
}

Browser::~Browser() = default;

double Browser::now() const {
    return 1000 * protocol::in_seconds(match_.now.time_since_epoch());
}

void Browser::attend() {
    for (; const FulcrumValue message = web_transmit(client_.get()); ++messages_sent_) {
        if (socket_) socket_->send_unreliable(bytes_of(message));
    }
    while (auto event = client_->core().poll_event()) seat_.events.push_back(*std::move(event));
    while (web_poll(client_.get())) continue;
    if (!client_->awaits_socket()) return;

    seat_.link = socket_ = std::make_shared<Socket>(match_.now);
    match_.network.connect(match_.now, socket_, peer_.conditions);
    const std::string& token = peer_.join.token;
    log("open", now(), token);
    web_open(client_.get(), now(), token.data(), token.size());
}

void Browser::read_socket() {
    while (const auto message = socket_ ? socket_->incoming.front() : std::nullopt) {
        if (is_closed()) return;
        log("receive", now(), *message);
        web_receive(client_.get(), now(), message->data(), message->size());
        socket_->incoming.pop_message();
        attend();
    }
    if (is_closed() || !socket_ || !socket_->closure()) return;
    const std::string reason = std::exchange(socket_, nullptr)->closure()->reason;
    log("lose", now(), reason);
    web_lose(client_.get(), now(), reason.data(), reason.size());
    attend();
}

void Browser::fire_timer() {
    if (is_closed()) return;
    log("tick", now());
    web_tick(client_.get(), now());
    attend();
}

Duration Browser::draw_frame() {
    if (is_closed()) return {};
    log("frame", now());
    const auto start = std::chrono::steady_clock::now();
    const double* table = web_frame(client_.get(), now());
    const Duration time = std::chrono::steady_clock::now() - start;

    const auto size = 2 + static_cast<std::size_t>(table[0]) * web::FrameTable::Row().size();
    const double sum = std::accumulate(table, table + size, 0.0);
    attend();
    const PredictionStats stats = client_->core().stats().prediction;
    log("expect", static_cast<double>(messages_sent_), static_cast<double>(stats.replayed_ticks),
        stats.total_correction, sum);
    return time;
}

void Browser::set_input(const Input& input, BodyId body) {
    Numbers numbers;
    for (std::size_t i = 0; i < input.axes.size(); ++i) {
        numbers.push_back(input.axis(static_cast<Axis>(i)));
    }
    for (const Vec3 v : {input.force, input.torque}) numbers.insert(numbers.end(), {v.x, v.y, v.z});
    if (input.aim) numbers.insert(numbers.end(), {input.aim_yaw(), input.aim_pitch()});
    const auto frame = static_cast<std::uint32_t>(input.frame);
    log("hold", body.index, body.generation, numbers, input.buttons, frame);
    web_hold(client_.get(), body.index, body.generation, numbers.data(), numbers.size(),
             input.buttons, frame);
}

bool Browser::push(const Push& push, BodyId body) {
    Numbers numbers{push.vector.x, push.vector.y, push.vector.z};
    if (push.point) numbers.insert(numbers.end(), {push.point->x, push.point->y, push.point->z});
    const auto mode = static_cast<std::uint32_t>(push.mode);
    const auto frame = static_cast<std::uint32_t>(push.frame);
    log("push", body.index, body.generation, numbers, push.torque, mode, frame, 1);
    return web_push(client_.get(), body.index, body.generation, numbers.data(), numbers.size(),
                    push.torque, mode, frame, 1);
}

bool Browser::send(const CustomMessage& message) {
    log("send", now(), message.name, message.data);
    const bool sent = web_send(client_.get(), now(), message.name.data(), message.name.size(),
                               message.data.data(), message.data.size());
    attend();
    return sent;
}

void Browser::close(bool keep_seat) {
    log("close", now(), keep_seat);
    web_close(client_.get(), now(), keep_seat);
    attend();
}

}  // namespace fulcrum::test
