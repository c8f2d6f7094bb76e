#pragma once

#include <functional>
#include <iosfwd>
#include <map>

#include "tests/simulation/archive.hpp"
#include "tests/simulation/bot.hpp"
#include "tests/simulation/process.hpp"
#include "tests/simulation/referee.hpp"

namespace fulcrum::simulation {

/// How often each fault has struck, by name.
using Tally = std::map<std::string, std::uint64_t>;

/// Gives a stream for the calls of one more browser, or null.
using OpenLog = std::function<std::shared_ptr<std::ostream>()>;

/// One room, its clients, its disk and its backend: a storm of faults, and then a calm in which all
/// must come to agree.
class Trial {
public:
    /// Each fault is told to `trace`, if there is one.
    Trial(const Scene& scene, std::uint64_t seed, Tally& tally, std::ostream* trace,
          OpenLog open_log);

    /// Runs one tick, and throws at a failure. False once the trial has been passed.
    bool advance();
    [[nodiscard]] std::uint64_t hash() { return match_.room().world().hash(); }

private:
    test::Match::Setup choose_setup();
    NetworkConditions choose_conditions(protocol::Transport transport);
    void add_bot();
    void strike();
    void strike(Bot& bot);
    void strike_storage();
    void kick(PlayerId id);
    /// Calls `answered` if the backend is told that its request has been carried out.
    void answer(std::function<void()> answered);
    void watch_room();
    void use_disk();
    void crash();
    void shut_down();
    /// False if the room does not come back.
    bool restart();
    void close_room();
    void calm_down();
    void check_links();
    [[nodiscard]] std::string unsettled();
    void record(const char* fault, const Bot* bot = nullptr);

    Dice dice_;
    Tally& tally_;
    std::ostream* trace_;
    OpenLog open_log_;
    std::string secret_;
    test::Match match_;
    std::optional<Referee> referee_;
    std::optional<RecordingFile> file_being_recorded_;
    SimulatedDisk disk_{dice_};
    std::optional<Process> process_;
    Backend backend_;
    Instant disk_stalled_until_{}, disk_full_until_{};
    std::set<Edge> edges_;
    std::deque<Bot> bots_;
    Instant start_, storm_ends_;
    bool calm_ = false;
};

}  // namespace fulcrum::simulation
