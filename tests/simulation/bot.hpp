#pragma once

#include "tests/simulation/dice.hpp"
#include "tests/simulation/referee.hpp"
#include "tests/support/browser.hpp"

namespace fulcrum::simulation {

/// A reliable message that says where it belongs in the order.
struct Note {
    unsigned session = 0;  ///< Names one connection of one client.
    unsigned number = 0;

    [[nodiscard]] std::string write(std::size_t padding) const;
    static Note read(const std::string& json);
};

/// One client. It plays at random, cheats now and then, and checks all that it is told.
class Bot {
public:
    /// It presses each button from this one on only once, so that an edge says which press it is.
    static constexpr unsigned first_numbered_button = 8;

    /// For a client that runs as it would in a browser.
    struct Page {
        std::shared_ptr<std::ostream> log;  ///< Of its calls. It may be null.
    };

    /// `number` is from 1, and is the client's name too. It adds its edges to `made`.
    Bot(test::Match& match, unsigned number, test::Peer peer, std::optional<Page> page,
        std::set<Edge>& made);

    /// Goes into every force that the client of that name asks for.
    static float signature_of(const std::string& name);

    // Call these two after each tick.
    void run_page(Dice& dice);
    void check();
    /// For that long, a page draws no frames and its timer fires once a second.
    void hide_page(Duration time) { hidden_until_ = match_->now + time; }
    void say_goodbye(bool keep_seat);
    void play(Dice& dice);
    /// Lets go of everything.
    void rest();
    /// Pushes its body once on each connection, to show that it still can.
    void probe();
    /// What the client has yet to get right, in a room that is at rest. Empty if nothing.
    [[nodiscard]] std::string disagreement(const Referee& referee, const Backend& backend);

    [[nodiscard]] test::Match::Seat& seat() const { return *seat_; }
    [[nodiscard]] bool has_page() const { return browser_ != nullptr; }
    [[nodiscard]] bool is(ClientState state) const { return seat()->state() == state; }

private:
    void hear(const ClientEvent& event);
    void hear(const CustomMessage& message);
    void hold(BodyId body);
    void press_or_release();
    /// Gives its serial number.
    float push(float lift, BodyId body = {});
    [[nodiscard]] BodyId choose_body(Dice& dice) const;
    [[nodiscard]] bool lacks_an_edge(const Player& player, const Backend& backend) const;
    [[nodiscard]] std::string disagreement_on_bodies();

    test::Match* match_;
    test::Match::Seat* seat_;
    std::shared_ptr<std::ostream> log_;
    std::unique_ptr<test::Browser> browser_;
    Instant hidden_until_{}, timer_fired_at_{};
    unsigned number_;
    float signature_;
    std::set<Edge>* made_;
    std::vector<Edge> edges_;  ///< On this connection.
    unsigned button_ = first_numbered_button;
    Input input_{};
    BodyId driven_{};
    Note next_note_;
    unsigned echoes_ = 0;
    unsigned pushes_ = 0;
    std::optional<float> probe_;          ///< Its serial number.
    std::optional<unsigned long> count_;  ///< The last on this connection.
};

}  // namespace fulcrum::simulation
