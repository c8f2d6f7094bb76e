// A predicting client runs what it is sent, so it has more to fear from a bad server than others.
#include <bit>
#include <cstring>
#include <random>

#include <fulcrum/wire/definitions.hpp>
#include <fulcrum/wire/message.hpp>

#include "tests/client-sample/prediction/drives.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {
namespace {

using protocol::Stream;

/// Lets a test rewrite each message on its way in to a client.
class TamperedLink final : public protocol::Link {
public:
    using Tamper = std::function<void(Bytes& message, bool reliable)>;

    TamperedLink(std::shared_ptr<Link> real, Tamper tamper)
        : real_(std::move(real)), tamper_(std::move(tamper)) {}

    std::optional<protocol::Message> receive() override {
        const std::optional<protocol::Message> message = real_->receive();
        if (!message) return std::nullopt;
        bytes_.assign(message->bytes.begin(), message->bytes.end());
        tamper_(bytes_, message->reliable);
        return protocol::Message{bytes_, message->reliable};
    }

    [[nodiscard]] const protocol::Admission* admission() const override {
        return real_->admission();
    }
    [[nodiscard]] const Closure* closure() const override { return real_->closure(); }
    void close(CloseCode code, std::string_view reason) override { real_->close(code, reason); }
    std::size_t allowance(Instant now) override { return real_->allowance(now); }
    void send_unreliable(ByteView message) override { real_->send_unreliable(message); }
    void send_reliable(Stream stream, ByteView message) override {
        real_->send_reliable(stream, message);
    }
    [[nodiscard]] std::size_t backlog(Stream stream) const override {
        return real_->backlog(stream);
    }
    [[nodiscard]] Transport transport() const override { return real_->transport(); }
    [[nodiscard]] LinkStats stats() const override { return real_->stats(); }
    [[nodiscard]] bool finished() const override { return real_->finished(); }

private:
    std::shared_ptr<Link> real_;
    Tamper tamper_;
    Bytes bytes_;
};

Match::Seat& add_victim(Match& match, const Peer& peer, const TamperedLink::Tamper& tamper) {
    Match::Seat& seat = match.seats.emplace_back();
    seat.core.emplace(
        peer.join, [&match, peer, tamper](const protocol::JoinRequest& request, Instant now) {
            return std::make_shared<TamperedLink>(
                match.network.connect(now, peer.transport, request, peer.conditions), tamper);
        });
    return seat;
}

/// A car among crates, two of which are joined.
Scene junkyard() {
    Scene scene = scene_for(Vehicle::car);
    for (int n = 0; n < 6; ++n) {
        scene.contents.bodies.push_back({.def = {.shape = Box{{0.3f, 0.3f, 0.3f}},
                                                 .position = {0.4 * n - 1, 0.3 + 0.6 * n, -3},
                                                 .can_sleep = false}});
    }
    scene.contents.joints.push_back({.def = {BallJoint{}}, .a = 1, .b = 2});
    return scene;
}

/// Puts a random byte, or a number that is far from tame, somewhere in a message.
void damage(Bytes& message, std::mt19937& random) {
    constexpr std::array wild{NAN, INFINITY, -3e38f, 1e30f, 1e15f, -1e6f, 1e-40f, 0.0f, -1.0f};
    if (random() % 2 == 0) {
        message[random() % message.size()] = static_cast<std::uint8_t>(random());
    } else {
        std::memcpy(&message[random() % (message.size() / 4) * 4], &wild[random() % wild.size()],
                    4);
    }
}

}  // namespace

TEST_CASE("whatever is wrong with its messages, a predicting client draws only real poses") {
    std::uint64_t refused = 0, replayed = 0, unreal = 0;
    for (unsigned seed = 1; seed <= 250; ++seed) {
        std::mt19937 random(seed);
        Match match(junkyard());
        Match::Seat& seat = add_victim(match, predicting(), [&](Bytes& message, bool reliable) {
            if (random() % (reliable ? 2 : 4) == 0) damage(message, random);
        });
        seat->set_input({.axes = {0, 0, -30'000}});
        match.run(1500ms, [&] {
            for (const ClientBody& body : seat->bodies()) {
                if (is_finite(body.pose.position) && is_finite(body.pose.rotation)) continue;
                UNSCOPED_INFO("seed " << seed);
                ++unreal;
            }
        });
        refused += seat->stats().snapshots_refused;
        replayed += seat->stats().prediction.replayed_ticks;
    }
    CHECK(unreal == 0);
    CHECK(refused > 100);
    CHECK(replayed > 1000);
}

TEST_CASE("a later server's kinds of shape, body, controller, event and message do no harm") {
    constexpr std::uint8_t later = 200;
    constexpr std::uint64_t hash = 77;
    constexpr BodyId stranger{100, 1};
    wire::Builder shape, update, novelty;
    const auto table = [](wire::Builder& out) { return fb::CreateLeave(out).Union(); };
    shape.Finish(fb::CreateShape(shape, fb::Geometry{later}, table(shape)));
    const std::vector parts{
        fb::CreateShapePart(update, hash, shape.GetSize(), 0,
                            update.CreateVector(shape.GetBufferPointer(), shape.GetSize()))};
    const std::vector spawns{
        fb::CreateSpawn(update, wire::field(stranger), hash, wire::field(DVec3{}), nullptr,
                        fb::BodyType{later}, false, false, 0, 0, 0,
                        fb::CreateController(update, fb::ControllerKind{later}, table(update)))};
    const std::vector events{fb::CreateEvent(update, 0, fb::Happening{later}, table(update))};
    wire::finish(update, fb::CreateUpdateDirect(update, 0, &parts, nullptr, &spawns, &events));
    fb::FinishMessageBuffer(novelty,
                            fb::CreateMessage(novelty, fb::Content{later}, table(novelty)));

    Match match(junkyard());
    Peer peer = predicting();
    peer.transport = Transport::stream;
    peer.join.encoding = SnapshotEncoding::plain;
    std::vector<const wire::Builder*> news;
    Match::Seat& seat = add_victim(match, peer, [&](Bytes& message, bool /*reliable*/) {
        if (news.empty()) return;
        const std::uint8_t* bytes = news.back()->GetBufferPointer();
        message.assign(bytes, bytes + news.back()->GetSize());
        news.pop_back();
    });
    match.run(1s);
    news = {&update, &novelty};
    match.run(1s);
    REQUIRE(seat->state() == ClientState::joined);
    CHECK(seat->stats().prediction.active);
    const ClientBody* body = seat->body(stranger);
    REQUIRE(body);
    CHECK(body->type == BodyType::kinematic);
    CHECK(!body->shape);
    CHECK(!body->controller);
}

TEST_CASE("a server that tells of more than the client may hold is left, with the reason") {
    using wire::Offset;
    wire::Builder out;
    std::uint32_t next = 100;
    std::vector<Offset<fb::Spawn>> spawns;
    std::vector<Offset<fb::Event>> events;
    std::vector<Offset<fb::Joint>> joints;
    const auto event = [&](fb::Happening kind, auto what) {
        events.push_back(fb::CreateEvent(out, 0, kind, what.Union()));
    };
    std::function<void()> add_one;
    SECTION("bodies") {
        add_one = [&] {
            spawns.push_back(
                fb::CreateSpawn(out, wire::field(BodyId{next, 1}), next, wire::field(DVec3{})));
        };
    }
    SECTION("joints") {
        add_one = [&] {
            joints.push_back(
                fb::CreateJoint(out, next, 1, wire::write(out, JointDef{.b = {1, 1}})));
        };
    }
    SECTION("players") {
        add_one = [&] { event(fb::Happening::PlayerJoined, fb::CreatePlayerJoined(out, next)); };
    }
    SECTION("properties") {
        add_one = [&] {
            event(fb::Happening::PropertyChanged,
                  fb::CreatePropertyChangedDirect(out, nullptr, std::to_string(next).c_str(), "1"));
        };
    }

    Match match(junkyard());
    Peer peer = predicting();
    peer.transport = Transport::stream;
    peer.join.max_memory = 2'000'000;
    bool floods = false;
    Match::Seat& seat = add_victim(match, peer, [&](Bytes& message, bool /*reliable*/) {
        if (!floods) return;
        for (int n = 0; n < 500; ++n, ++next) add_one();
        const ByteView update = wire::finish(
            out, fb::CreateUpdateDirect(out, 0, nullptr, nullptr, &spawns, &events, &joints));
        message.assign(update.begin(), update.end());
        out.Clear(), spawns.clear(), events.clear(), joints.clear();
    });
    match.run(2s);
    REQUIRE(seat->stats().prediction.active);
    floods = true;
    REQUIRE(match.run_until([&] { return seat->state() == ClientState::closed; }, 2s));
    CHECK(seat->closure()->code == CloseCode::protocol_error);
    CHECK(seat->closure()->reason.find("max_memory") != std::string::npos);
}

TEST_CASE("a welcome to a room that ticks less than once a second is refused") {
    const float rate = GENERATE(1e-44f, 0.5f, 1.0f);
    Match match(junkyard());
    Match::Seat& seat = add_victim(match, predicting(), [&](Bytes& message, bool reliable) {
        if (!reliable || !wire::open_from_server({message, true}).as<fb::Welcome>()) return;
        constexpr float usual = 60;
        const auto found =
            std::ranges::search(message, std::bit_cast<std::array<std::uint8_t, 4>>(usual));
        REQUIRE(found.size() == sizeof rate);
        std::memcpy(found.data(), &rate, sizeof rate);
    });
    match.run(1s);
    CHECK(seat->state() == (rate < 1 ? ClientState::closed : ClientState::joined));
}

TEST_CASE("a body that is too far off to be blended is refused") {
    const double x = GENERATE(1e9, 1e308);
    wire::Builder out;
    const std::vector spawns{
        fb::CreateSpawn(out, wire::field(BodyId{100, 1}), 77, wire::field(DVec3{x, 0, 0}))};
    const ByteView update =
        wire::finish(out, fb::CreateUpdateDirect(out, 0, nullptr, nullptr, &spawns));
    Match match(junkyard());
    Peer peer = predicting();
    peer.transport = Transport::stream;
    bool due = false;
    Match::Seat& seat = add_victim(match, peer, [&](Bytes& message, bool /*reliable*/) {
        if (std::exchange(due, false)) message.assign(update.begin(), update.end());
    });
    match.run(500ms);
    due = true;
    match.run(500ms);
    CHECK(seat->state() == (x > 1e9 ? ClientState::closed : ClientState::joined));
}

}  // namespace fulcrum::test
