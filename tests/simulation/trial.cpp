#include "tests/simulation/trial.hpp"

#include <algorithm>
#include <ostream>

#include <fulcrum/json/writer.hpp>
#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/room/assemblies.hpp>

#include "tests/simulation/failure.hpp"

namespace fulcrum::simulation {
namespace {

using namespace std::chrono_literals;
using protocol::Stream;
using protocol::Transport;

constexpr double faults_per_second = 2;
/// Covers the longest partition, a timeout, a handshake that times out, and one that does not.
constexpr Duration time_to_agree = 45s;

}  // namespace

Trial::Trial(const Scene& scene, std::uint64_t seed, Tally& tally, std::ostream* trace,
             OpenLog open_log)
    : dice_(seed),
      tally_(tally),
      trace_(trace),
      open_log_(std::move(open_log)),
      match_(scene, choose_setup()),
      start_(match_.now),
      storm_ends_(start_ + dice_.seconds(6, 16)) {
    process_.emplace(disk_);
    watch_room();
    while (process_->write()) continue;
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
    const bool in_browser = dice_.chance(0.3);
    test::Peer peer{in_browser || dice_.chance(0.2) ? Transport::stream : Transport::datagram};
    peer.conditions = choose_conditions(peer.transport);
    peer.join.spectate = dice_.chance(0.1);
    peer.join.encoding = dice_.chance(0.25) ? SnapshotEncoding::plain : SnapshotEncoding::packed;
    peer.join.prediction.enabled = dice_.chance(in_browser ? 0.75 : 0.25);
    if (!secret_.empty()) {
        peer.join.token = protocol::sign_token({std::to_string(number), "default", 1000}, secret_);
    }
    std::optional<Bot::Page> page;
    if (in_browser) {
        record("browsers");
        page = {open_log_()};
    }
    record(peer.join.prediction.enabled ? "joins, predicting" : "joins",
           &bots_.emplace_back(match_, number, peer, page, edges_));
}

bool Trial::advance() {
    match_.tick();
    ++tally_["ticks"];
    const Room& room = match_.room();
    tally_["ticks of riding"] += room::riders_of(room, room.find_body("cart")).size();
    referee_->check();
    for (Bot& bot : bots_) bot.run_page(dice_);
    for (Bot& bot : bots_) bot.check();
    check_links();
    use_disk();

    if (match_.now < storm_ends_) {
        for (Bot& bot : bots_) bot.play(dice_);
        if (dice_.chance(faults_per_second / match_.room().scene().world.tick_rate)) strike();
        return true;
    }
    if (!calm_) calm_down();
    for (Bot& bot : bots_) bot.probe();
    const std::string remaining = unsettled();
    require(remaining.empty() || match_.now < storm_ends_ + time_to_agree, remaining);
    if (remaining.empty()) close_room();
    return !remaining.empty();
}

void Trial::strike() {
    const double roll = dice_.between(0, 1);
    if (roll < 0.1) {
        add_bot();
    } else if (roll < 0.15) {
        record("server stalls");
        match_.stall_server(dice_.seconds(0.05, 2));
    } else if (roll < 0.45) {
        strike_storage();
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
    } else if (roll < 0.78 && bot.has_page()) {
        record("hidden pages", &bot);
        bot.hide_page(dice_.seconds(0.05, 4));
    } else if (roll < 0.78 && link.transport() == Transport::datagram) {
        record("changes of address", &bot);
        match_.network.change_address(link);
    } else if (roll < 0.88) {
        record("broken sockets", &bot);
        match_.network.black_out_until(link, match_.now + 1h);
        link.close(CloseCode::connection_lost, "the socket broke");
    } else if (roll < 0.95 && bot.is(ClientState::joined)) {
        record("kicks", &bot);
        kick(seat->room().player);
    } else {
        record("goodbyes", &bot);
        bot.say_goodbye(dice_.chance(0.5));
    }
}

void Trial::strike_storage() {
    const double roll = dice_.between(0, 1);
    if (roll < 0.2) {
        record("checkpoints");
        check_checkpoint(match_.room());
        process_->saver().save({});
    } else if (roll < 0.5) {
        record("goals awarded by the backend");
        match_.room().receive(no_player, CustomMessage{"award"});
        answer([this, goals = goals_in(match_.room())] { backend_.note_goals(goals); });
    } else if (roll < 0.62) {
        record("disk stalls");
        disk_stalled_until_ = match_.now + dice_.seconds(0.05, 3);
    } else if (roll < 0.72) {
        record("full disks");
        disk_full_until_ = match_.now + dice_.seconds(0.05, 3);
    } else if (roll < 0.87) {
        // A checkpoint with its events is eight changes.
        disk_.die_after(dice_.below(16));
    } else {
        dice_.chance(0.5) ? crash() : shut_down();
        require(restart(), "the room did not come back");
    }
}

void Trial::kick(PlayerId id) {
    const Player* player = match_.room().player(id);
    if (!player) return;
    const std::uint64_t token = player->identity.token_id;
    backend_.ask_kick(id);
    match_.room().kick(id, "drawn by lot");
    answer([this, id, token] { backend_.note_kick(id, token); });
    if (dice_.chance(0.3)) disk_.die_after(dice_.below(16));
}

void Trial::answer(std::function<void()> answered) {
    process_->saver().after_saving([this, answered = std::move(answered)](const Status& saved) {
        if (saved && !disk_.is_dead()) answered();
    });
}

void Trial::use_disk() {
    disk_.is_full = match_.now < disk_full_until_;
    process_->saver().update(match_.now);
    while (match_.now >= disk_stalled_until_ && dice_.chance(0.5) && process_->write()) continue;
    if (!disk_.is_dead()) return backend_.poll(process_->events());
    record("deaths in the middle of a write");
    crash();
    require(restart(), "the room did not come back");
}

void Trial::watch_room() {
    process_->open(match_.room());
    referee_.emplace(match_.room(), edges_);
    if (dice_.chance(0.25)) file_being_recorded_.emplace(match_.room());
}

/// No one is told: only a stream's socket notices.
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
    match_.server.close_all(CloseCode::shutting_down, "restarting");
    process_->close(CloseCode::shutting_down);
    while (process_->write()) continue;
    if (!disk_.is_dead()) backend_.poll(process_->events());
}

bool Trial::restart() {
    if (file_being_recorded_) file_being_recorded_->check();
    file_being_recorded_.reset();
    std::optional<Room> room;
    do {
        const bool power_was_cut = dice_.chance(0.5);
        if (power_was_cut) record("power cuts");
        disk_.revive(power_was_cut);
        if (dice_.chance(0.1)) disk_.die_after(dice_.below(8));
        room = process_.emplace(disk_).recover();
    } while (disk_.is_dead());

    backend_.check(process_->events());
    if (!room) return false;
    backend_.check(*room);
    match_.server = RoomServer(*std::move(room));
    watch_room();
    if (calm_) match_.room().receive(no_player, CustomMessage{"calm"});
    return true;
}

/// The backend deletes the room, with a last goal on its way, until that has been done.
void Trial::close_room() {
    for (bool is_open = true; is_open;) {
        if (dice_.chance(0.5)) disk_.die_after(dice_.below(12));
        match_.room().receive(no_player, CustomMessage{"award"});
        process_->close(CloseCode::room_closed);
        while (process_->write()) continue;
        disk_.is_dead() ? record("deaths in the middle of a closing")
                        : backend_.poll(process_->events());
        is_open = restart();
    }
    while (!backend_.has_read(process_->events())) backend_.poll(process_->events());
    backend_.check_result();
}

void Trial::calm_down() {
    calm_ = true;
    record("calms");
    match_.room().receive(no_player, CustomMessage{"calm"});
    disk_full_until_ = disk_stalled_until_ = {};
    for (Bot& bot : bots_) bot.rest();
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
    if (!backend_.has_read(process_->events())) return "events never reached the backend";
    std::string restless;
    for (const BodyId id : match_.room().world().bodies()) {
        const BodyState state = match_.state_of(id);
        if (state.asleep || match_.room().world().stats().awake_bodies == 0) continue;
        if (match_.room().world().body_def(id)->type == BodyType::static_) continue;
        append_body_members(restless += '\n', match_.room().body(id)->name, state);
    }
    if (!restless.empty()) return "bodies never came to rest:" + restless;
    for (std::size_t i = 0; i < bots_.size(); ++i) {
        if (const std::string fault = bots_[i].disagreement(*referee_, backend_); !fault.empty()) {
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
