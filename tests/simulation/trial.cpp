#include "tests/simulation/trial.hpp"

#include <algorithm>
#include <ostream>

#include "protocol/admission/token.hpp"
#include "scene/json/writer.hpp"
#include "tests/simulation/failure.hpp"

namespace fulcrum::simulation {
namespace {

using namespace std::chrono_literals;
using protocol::Stream;
using protocol::Transport;

constexpr double faults_per_second = 1.5;
/// Covers the longest partition, a timeout, a handshake that times out, and one that does not.
constexpr Duration time_to_agree = 45s;

}  // namespace

Trial::Trial(const Scene& scene, std::uint64_t seed, Tally& tally, std::ostream* trace)
    : dice_(seed),
      tally_(tally),
      trace_(trace),
      match_(scene, choose_setup()),
      checkpoint_(save(match_.room())),
      start_(match_.now),
      storm_ends_(start_ + dice_.seconds(6, 16)) {
    watch_room();
    for (int n = 0; n < 3; ++n) add_bot();
}

test::Match::Setup Trial::choose_setup() {
    if (dice_.chance(0.5)) secret_ = std::string(protocol::min_secret_size, 's');
    // Ticks have 32 bits on the wire.
    const std::uint64_t before_wrap = (std::uint64_t{1} << 32) - 200;
    return {dice_.bits(), dice_.one_of({std::uint64_t{0}, before_wrap}), secret_};
}

NetworkConditions Trial::choose_conditions(Transport transport) {
    const double worst = dice_.one_of({0.0, 0.25, 1.0});
    return {.delay = dice_.seconds(0.03, 0.15),
            .jitter = dice_.seconds(0, 0.03 * worst),
            .loss = dice_.between(0, (transport == Transport::datagram ? 0.25 : 0.03) * worst),
            .duplicates = dice_.between(0, 0.1 * worst),
            .reordering = dice_.between(0, 0.1 * worst),
            .bits_per_second = dice_.one_of({0.0, 0.0, 500e3})};
}

void Trial::add_bot() {
    const auto number = static_cast<unsigned>(bots_.size() + 1);
    test::Peer peer{dice_.one_of({Transport::datagram, Transport::datagram, Transport::stream})};
    peer.conditions = choose_conditions(peer.transport);
    peer.join.spectate = dice_.chance(0.1);
    peer.join.encoding = dice_.chance(0.25) ? SnapshotEncoding::plain : SnapshotEncoding::packed;
    peer.join.prediction.enabled = dice_.chance(0.25);
    if (!secret_.empty()) {
        peer.join.token = protocol::sign_token({std::to_string(number), "default", 1000}, secret_);
    }
    record(peer.join.prediction.enabled ? "joins, predicting" : "joins",
           &bots_.emplace_back(match_, number, peer));
}

bool Trial::advance() {
    match_.tick();
    ++tally_["ticks"];
    referee_->check();
    for (Bot& bot : bots_) bot.check();
    check_links();

    if (match_.now < storm_ends_) {
        for (Bot& bot : bots_) bot.play(dice_);
        if (dice_.chance(faults_per_second / match_.room().scene().world.tick_rate)) strike();
        return true;
    }
    if (!calm_) calm_down();
    for (Bot& bot : bots_) bot.probe();
    const std::string remaining = unsettled();
    require(remaining.empty() || match_.now < storm_ends_ + time_to_agree, remaining);
    if (remaining.empty() && tape_) tape_->check();
    return !remaining.empty();
}

void Trial::strike() {
    const double roll = dice_.between(0, 1);
    if (roll < 0.1) {
        add_bot();
    } else if (roll < 0.15) {
        record("server stalls");
        match_.stall_server(dice_.seconds(0.05, 2));
    } else if (roll < 0.22) {
        record("checkpoints");
        checkpoint_ = save(match_.room());
    } else if (roll < 0.26) {
        dice_.chance(0.5) ? crash() : shut_down();
        restart();
    } else if (Bot& bot = bots_[dice_.below(bots_.size())]; !bot.is(ClientState::closed)) {
        strike(bot);
    }
}

void Trial::strike(Bot& bot) {
    test::Match::Seat& seat = bot.seat();
    protocol::Link& link = *seat.link;
    const double roll = dice_.between(0, 1);
    if (roll < 0.25) {
        record("changes of network", &bot);
        match_.network.set_conditions(link, choose_conditions(link.transport()));
    } else if (roll < 0.45) {
        record("short partitions", &bot);
        match_.network.black_out_until(link, match_.now + dice_.seconds(0.05, 3));
    } else if (roll < 0.48) {
        record("partitions past the timeout", &bot);
        match_.network.black_out_until(link, match_.now + dice_.seconds(9, 12));
    } else if (roll < 0.63) {
        record("client stalls", &bot);
        match_.stall(seat, dice_.seconds(0.05, 2));
    } else if (roll < 0.78 && link.transport() == Transport::datagram) {
        record("changes of address", &bot);
        match_.network.change_address(link);
    } else if (roll < 0.9) {
        record("broken sockets", &bot);
        match_.network.black_out_until(link, match_.now + 1h);
        link.close(CloseCode::connection_lost, "the socket broke");
    } else if (roll < 0.95 && bot.is(ClientState::joined)) {
        record("kicks", &bot);
        match_.room().kick(seat->room().player, "drawn by lot");
    } else {
        record("goodbyes", &bot);
        dice_.chance(0.5) ? seat->leave() : seat->disconnect();
    }
}

void Trial::watch_room() {
    referee_.emplace(match_.room());
    if (dice_.chance(0.25)) tape_.emplace(match_.room());
}

/// All since the last checkpoint is lost, and no one is told: only a stream's socket notices.
void Trial::crash() {
    record("restarts after a crash");
    for (const Bot& bot : bots_) {
        protocol::Link& link = *bot.seat().link;
        match_.network.black_out_until(link, match_.now + 1h);
        if (link.transport() == Transport::stream) link.close(CloseCode::connection_lost, "reset");
    }
    for (const auto& link : match_.accepted) link->close(CloseCode::connection_lost, "");
}

void Trial::shut_down() {
    record("restarts after a shutdown");
    checkpoint_ = save(match_.room());
    match_.server.close_all(CloseCode::shutting_down, "restarting");
}

void Trial::restart() {
    if (tape_) tape_->check();
    tape_.reset();
    match_.server = RoomServer(restore(checkpoint_));
    watch_room();
}

void Trial::calm_down() {
    calm_ = true;
    record("calms");
    match_.room().receive(no_player, CustomMessage{"calm"});
    for (Bot& bot : bots_) bot.seat()->set_input({});
}

void Trial::check_links() {
    const auto check = [](const protocol::Link& link) {
        require(link.backlog(Stream::events) + link.backlog(Stream::bulk) <=
                    protocol::max_reliable_backlog,
                "a link's backlog is past its bound");
    };
    for (const auto& link : match_.accepted) check(*link);
    for (const Bot& bot : bots_) check(*bot.seat().link);
}

std::string Trial::unsettled() {
    for (const BodyId id : match_.room().world().bodies()) {
        const BodyState state = match_.state_of(id);
        if (state.asleep || match_.room().world().stats().awake_bodies == 0) continue;
        if (match_.room().world().body_def(id)->type != BodyType::dynamic) continue;
        std::string text = "a body never came to rest: ";
        append_body_members(text, match_.room().body(id)->name, state);
        return text;
    }
    for (std::size_t i = 0; i < bots_.size(); ++i) {
        if (const std::string fault = bots_[i].disagreement(*referee_); !fault.empty()) {
            return "client " + std::to_string(i + 1) + " never came to agree: " + fault;
        }
    }
    return "";
}

void Trial::record(const char* fault, const Bot* bot) {
    ++tally_[fault];
    if (!trace_) return;
    *trace_ << std::chrono::duration<double>(match_.now - start_).count() << " s: " << fault;
    for (std::size_t i = 0; i < bots_.size(); ++i) {
        if (bot == &bots_[i]) *trace_ << ", client " << i + 1;
    }
    *trace_ << '\n';
}

}  // namespace fulcrum::simulation
