// The game's messages: a client with a bad server, a room with a bad client, and shapes.
#include <deque>

#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/protocol/snapshot/packed.hpp>
#include <fulcrum/replication/room_server.hpp>
#include <fulcrum/wire/shapes.hpp>

#include <fulcrum/client/core.hpp>
#include "tests/fuzz/sample.hpp"
#include "tests/fuzz/target.hpp"

namespace fulcrum::fuzz {
namespace {

using namespace std::chrono_literals;
using protocol::Admission;
using protocol::JoinRequest;

constexpr Instant start{1h};
constexpr Duration period = 16'667us;

// A piece's control bits. In the first piece, the four highest choose the game and the client.
constexpr unsigned unreliable = 1;
constexpr unsigned ends_a_tick = 2;
constexpr unsigned ends_a_stall = 4;

/// An open link that has nothing under it.
class BareLink final : public protocol::Link {
public:
    explicit BareLink(Admission admission) : admission_(std::move(admission)) {}

    const Admission* admission() const override { return &admission_; }
    const Closure* closure() const override { return closure_ ? &*closure_ : nullptr; }
    void close(CloseCode code, std::string_view reason) override {
        closure_ = {code, std::string(reason)};
    }
    std::optional<protocol::Message> receive() override {
        if (inbox.empty()) return {};
        reading_ = std::move(inbox.front());
        inbox.pop_front();
        return protocol::Message{reading_.bytes, !reading_.has(unreliable)};
    }
    std::size_t allowance(Instant) override { return protocol::max_unreliable_size; }
    void send_unreliable(ByteView message) override {
        require(message.size() <= protocol::max_unreliable_size || !is_server);
        sent.push_back({unreliable, {message.begin(), message.end()}});
    }
    void send_reliable(protocol::Stream, ByteView message) override {
        sent.push_back({0, {message.begin(), message.end()}});
    }
    std::size_t backlog(protocol::Stream) const override { return 0; }
    protocol::Transport transport() const override { return protocol::Transport::datagram; }
    LinkStats stats() const override { return {.round_trip = 2 * period}; }
    bool finished() const override { return closure_.has_value(); }

    std::deque<Piece> inbox;
    std::vector<Piece> sent;
    bool is_server = false;

private:
    Admission admission_;
    std::optional<Closure> closure_;
    Piece reading_;
};

const Scene& scene_for(unsigned variant) {
    static const std::array scenes{sample_scene("direct"), sample_scene("ship"),
                                   sample_scene("character"), sample_scene("car")};
    static const Scene scripted = scripted_scene();
    return (variant & 8) != 0 ? scripted : scenes.at(variant % scenes.size());
}

bool is_plain(unsigned variant) {
    return (variant & 4) != 0;
}

Admission admission_for(unsigned variant) {
    return {.subject = "ada",
            .guest = true,
            .codec = is_plain(variant) ? 0U : snapshot::packed_codec_id,
            .engine_revision = engine_revision,
            .predict = !is_plain(variant),
            .neighbours = 8,
            .packed_inputs = !is_plain(variant)};
}

struct ClientEnd {
    explicit ClientEnd(unsigned variant)
        : link(std::make_shared<BareLink>(admission_for(variant))),
          core({.reconnect_for = {}, .prediction = {.enabled = !is_plain(variant)}},
               [this](const JoinRequest&, Instant) { return link; }) {}

    void update(Instant now) {
        core.set_input({.buttons = 1, .force = {5, 0, 0}});
        core.update(now);
        while (core.poll_event()) continue;
        for (const ClientBody& body : core.bodies()) {
            require(is_finite(body.pose.position) && is_finite(body.pose.rotation));
        }
        (void)core.stats();
    }

    std::shared_ptr<BareLink> link;
    client::Core core;
};

struct ServerEnd {
    explicit ServerEnd(unsigned variant)
        : link(std::make_shared<BareLink>(admission_for(variant))),
          server(open_room(scene_for(variant))) {
        link->is_server = true;
        server.admit(link);
    }

    void update(Instant now) {
        server.tick(now);
        require_finite(server.room().world());
    }

    std::shared_ptr<BareLink> link;
    RoomServer server;
};

template <class End>
void feed(End& end, std::vector<Piece> pieces) {
    constexpr int most_ticks = 24;
    Instant now = start;
    int ticks = 0;
    for (Piece& piece : pieces) {
        const bool due = piece.has(ends_a_tick) && ++ticks <= most_ticks;
        const Duration pause = piece.has(ends_a_stall) ? 1s : period;
        end.link->inbox.push_back(std::move(piece));
        if (due) end.update(now += pause);
    }
    end.update(now + period);
}

unsigned variant_of(ByteView input) {
    return input.empty() ? 0 : input[0] >> 4;
}

/// What one end hears in the first few ticks of an honest match.
std::vector<Bytes> overhear(bool at_client) {
    std::vector<Bytes> seeds;
    for (const unsigned variant : {0, 1, 2, 3, 4, 8}) {
        ServerEnd server(variant);
        ClientEnd client(variant);
        std::vector<Piece> heard;
        const auto carry = [&](BareLink& from, BareLink& to) {
            if (!from.sent.empty()) from.sent.back().control |= ends_a_tick;
            for (Piece& piece : std::exchange(from.sent, {})) {
                piece.control |= variant << 4;
                if (to.is_server != at_client) heard.push_back(piece);
                to.inbox.push_back(std::move(piece));
            }
        };
        for (int tick = 1; tick <= 7; ++tick) {
            server.update(start + tick * period);
            carry(*server.link, *client.link);
            client.update(start + tick * period);
            carry(*client.link, *server.link);
            if (tick != 2) continue;
            client.core.push({.vector = {0, 2, 0}, .point = DVec3{}}, 2).value();
            client.core.send({"hello", R"({"a": [1, "b"]})"}).value();
            client.core.set_focus({1, 2, 3});
        }
        seeds.push_back(join(heard));
    }
    return seeds;
}

bool run_snapshots(ByteView input) {
    ClientEnd client(variant_of(input));
    feed(client, split(input));
    return client.core.stats().snapshots > 0 && client.core.stats().snapshots_refused == 0;
}

bool run_inputs(ByteView input) {
    ServerEnd server(variant_of(input));
    feed(server, split(input));
    return server.server.room().counters().refused(Refusal::malformed) == 0;
}

bool run_shapes(ByteView input) {
    const Result<Shape> shape = wire::decode_shape(Bytes(input.begin(), input.end()));
    if (!shape) return false;
    const wire::EncodedShape encoded = wire::encode_shape(shape.value());
    require(wire::encode_shape(wire::decode_shape(encoded.bytes).value()).hash == encoded.hash);

    World world;
    (void)world.create_body({.type = BodyType::static_, .shape = shape.value()});
    (void)world.create_body({.shape = shape.value(), .position = {0.1, 0.5, 0}});
    (void)world.create_body({.shape = Box{{0.5f, 0.5f, 0.5f}}, .position = {0, 0.4, 0}});
    exercise(world);
    (void)world.cast_ray({{0.1, 9, 0.1}, {0, -20, 0}});
    return true;
}

std::vector<Bytes> shape_seeds() {
    std::vector<Bytes> seeds;
    for (const SceneBody& body : scene_for(0).contents.bodies) {
        seeds.push_back(wire::encode_shape(body.def.shape).bytes);
    }
    return seeds;
}

}  // namespace

const Target inputs{"inputs", run_inputs, [] { return overhear(false); }};
const Target shapes{"shapes", run_shapes, shape_seeds};
const Target snapshots{"snapshots", run_snapshots, [] { return overhear(true); }};

}  // namespace fulcrum::fuzz
