#include "tests/simulation/bot.hpp"

#include <algorithm>

#include <fulcrum/room/assemblies.hpp>

#include "tests/simulation/failure.hpp"

namespace fulcrum::simulation {
namespace {

constexpr unsigned sessions_per_bot = 1000;

/// The endings that the faults explain. Any other means that one end broke a rule or a limit.
bool is_expected(CloseCode code) {
    return code == CloseCode::left || code == CloseCode::timed_out || code == CloseCode::kicked ||
           code == CloseCode::revoked || code == CloseCode::shutting_down ||
           code == CloseCode::connection_lost || code == CloseCode::replaced;
}

}  // namespace

std::string Note::write(std::size_t padding) const {
    return '[' + std::to_string(session) + ',' + std::to_string(number) + ",\"" +
           std::string(padding, '.') + "\"]";
}

Note Note::read(const std::string& json) {
    return {static_cast<unsigned>(std::stoul(json.substr(1))),
            static_cast<unsigned>(std::stoul(json.substr(json.find(',') + 1)))};
}

Bot::Bot(test::Match& match, unsigned number, test::Peer peer, std::optional<Page> page,
         std::set<Edge>& made)
    : match_(&match),
      number_(number),
      signature_(signature_of(std::to_string(number))),
      made_(&made),
      next_note_{number * sessions_per_bot} {
    peer.join.name = std::to_string(number);
    if (page) {
        log_ = page->log;
        browser_ = std::make_unique<test::Browser>(match, peer, log_.get());
    }
    seat_ = browser_ ? &browser_->seat() : &match.add(peer);
}

void Bot::run_page(Dice& dice) {
    const Instant now = match_->now;
    if (!browser_ || now < seat().stalled_until) return;
    const bool hidden = now < hidden_until_;
    // After a stall, a page may be given its timer before its messages.
    const bool reads_first = dice.chance(0.5);
    if (reads_first) browser_->read_socket();
    if (!hidden || now - timer_fired_at_ >= std::chrono::seconds(1)) {
        timer_fired_at_ = now;
        browser_->fire_timer();
    }
    if (!reads_first) browser_->read_socket();
    if (!hidden && dice.chance(0.8)) browser_->draw_frame();
}

void Bot::say_goodbye(bool keep_seat) {
    if (browser_) return browser_->close(keep_seat);
    keep_seat ? seat()->disconnect() : seat()->leave();
}

void Bot::hold(BodyId body) {
    browser_ ? browser_->set_input(input_, body) : seat()->set_input(input_, body);
}

float Bot::signature_of(const std::string& name) {
    return std::stof(name) / 1024;
}

void Bot::check() {
    for (const ClientEvent& event : seat().events) hear(event);
    seat().events.clear();
    if (!is(ClientState::joined)) return;

    for (const ClientBody& body : seat()->bodies()) {
        require(is_finite(body.pose.position) && is_finite(body.pose.rotation) &&
                    is_finite(body.velocity) && is_finite(body.angular_velocity) &&
                    is_finite(body.latest.velocity) && is_finite(body.latest.angular_velocity),
                "a client has a number that is not finite");
    }
    require(seat()->stats().events_dropped == 0, "a client's events overflowed");
}

void Bot::hear(const ClientEvent& event) {
    if (std::holds_alternative<Joined>(event)) {
        next_note_ = {next_note_.session + 1};
        echoes_ = 0;
        count_.reset();
        probe_.reset();
        edges_.clear();
    } else if (const auto* ended = std::get_if<Disconnected>(&event)) {
        require(is_expected(ended->closure.code), ended->closure.message());
    } else if (const auto* told = std::get_if<RoomEvent>(&event)) {
        if (const auto* message = std::get_if<CustomMessage>(&told->what)) hear(*message);
    }
}

void Bot::hear(const CustomMessage& message) {
    if (message.name == "count") {
        const unsigned long count = std::stoul(message.data);
        require(!count_ || count == *count_ + 1, "a broadcast was lost, doubled or overtaken");
        count_ = count;
        return;
    }
    // A seat's new connection may be given the answers that its old one was still owed.
    const Note echo = Note::read(message.data);
    require(echo.session / sessions_per_bot == next_note_.session / sessions_per_bot,
            "a message went to the wrong player");
    require(echo.session != next_note_.session || echo.number == echoes_++,
            "an answer was lost, doubled or overtaken");
}

BodyId Bot::choose_body(Dice& dice) const {
    if (dice.chance(0.7)) return {};
    const Room& room = match_->room();
    if (dice.chance(0.3)) return room.find_body("monument");
    const auto& players = room.players();
    if (players.empty()) return {};
    const auto place = static_cast<std::ptrdiff_t>(dice.below(players.size()));
    const std::vector<BodyId>& bodies = std::next(players.begin(), place)->second.bodies;
    return bodies.empty() ? BodyId{} : bodies.front();
}

void Bot::play(Dice& dice) {
    if (!is(ClientState::joined) || match_->now < seat().stalled_until) return;
    if (dice.chance(0.1)) {
        input_ = {.buttons = (input_.buttons & ~1U) | static_cast<std::uint32_t>(dice.below(2)),
                  .force = narrow({dice.between(-30, 30), 0, dice.between(-30, 30)}),
                  .torque = {signature_, 0, 0}};
        hold(driven_ = choose_body(dice));
    }
    if (dice.chance(0.04)) press_or_release();
    if (dice.chance(0.03)) push(2, choose_body(dice));
    if (dice.chance(0.05)) {
        const CustomMessage note{"note", next_note_.write(dice.chance(0.05) ? 3000 : 0)};
        require(browser_ ? browser_->send(note) : bool(seat()->send(note)),
                "a message was refused");
        ++next_note_.number;
    }
}

void Bot::press_or_release() {
    if (button_ == 32) return;
    input_.buttons ^= 1U << button_;
    const bool down = (input_.buttons >> button_ & 1U) != 0;
    made_->insert(edges_.emplace_back(Edge{number_, button_, down}));
    if (!down) ++button_;
    hold(driven_);
}

void Bot::rest() {
    if (input_.buttons >> first_numbered_button != 0) press_or_release();
    input_ = {};
    hold({});
}

float Bot::push(float lift, BodyId body) {
    const float serial = static_cast<float>(++pushes_) / 1024;
    const Push push{{serial, lift, signature_}, ForceMode::impulse};
    require(browser_ ? browser_->push(push, body) : bool(seat()->push(push, 1, body)),
            "a push was refused");
    return serial;
}

void Bot::probe() {
    if (!probe_ && is(ClientState::joined)) probe_ = push(0);
}

std::string Bot::disagreement(const Referee& referee, const Backend& backend) {
    if (is(ClientState::closed)) return "";
    if (!is(ClientState::joined)) return "it has not joined";
    const Room& room = match_->room();
    const Player* player = room.player(seat()->room().player);
    if (!player) return "its seat is gone";
    if (!player->bodies.empty() && room.control(player->bodies[0]) &&
        !referee.has_seen_push(player->id, probe_.value())) {
        return "its push never acted";
    }
    if (lacks_an_edge(*player, backend)) return "a press or a release was lost";
    if (echoes_ != next_note_.number) return "a message of its own is unanswered";
    if (seat()->room().properties != room.properties()) return "the room's properties differ";
    if (count_ && std::to_string(*count_) != room.properties().at("count")) {
        return "it lacks the last broadcast";
    }
    const auto id = [](const auto& entry) { return entry.first; };
    if (!std::ranges::equal(seat()->players(), room.players(), {}, id, id)) {
        return "the players differ";
    }
    return disagreement_on_bodies();
}

/// One whose button was pressed on this connection must have come, whatever the network did.
bool Bot::lacks_an_edge(const Player& player, const Backend& backend) const {
    if (!player.identity.plays()) return false;
    return player.input.buttons != 0 || std::ranges::any_of(edges_, [&](const Edge& edge) {
               return edge.down && !(backend.has_seen(player.id, edge) &&
                                     backend.has_seen(player.id, {edge.bot, edge.button, false}));
           });
}

std::string Bot::disagreement_on_bodies() {
    const Room& room = match_->room();
    for (const ClientBody& body : seat()->bodies()) {
        const BodyInfo* info = room.body(body.id);
        if (!info) return "it has a body that is gone";
        if (body.owner != info->owner) return "a body's owner differs";
        if (body.properties != room.properties(body.id)) return "a body's properties differ";
        if (!body.shape) return "a shape has not come";
        const Ride* ride = room::ride_of(room, body.id);
        if (!ride != !body.ride ||
            (ride && (ride->vehicle != body.ride->vehicle || ride->seat != body.ride->seat))) {
            return "a body's seat differs";
        }
        // A rider is drawn by its vehicle, whose pose is checked.
        if (ride && seat()->body(ride->vehicle)) continue;
        if (std::string fault = match_->mismatch(seat(), body.id); !fault.empty()) return fault;
    }
    const std::vector<BodyId>& own = room.player(seat()->room().player)->bodies;
    const double radius = room.scene().interest.radius;
    for (const BodyId id : room.world().bodies()) {
        const bool is_near = !std::isfinite(radius) ||
                             (!own.empty() && length(match_->state_of(id).position -
                                                     match_->state_of(own[0]).position) < radius);
        if (is_near && !seat()->body(id)) return "body " + std::to_string(id.index) + " is missing";
    }
    return "";
}

}  // namespace fulcrum::simulation
