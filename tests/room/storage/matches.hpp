// Matches to store, and ways to compare them.
#pragma once

#include <random>

#include <fulcrum/room/storage/recorder.hpp>
#include <fulcrum/room/storage/replay.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::test {

/// "workshop", which has something of everything, or a bundled game.
Scene game(const std::string& name);
Room open_room(Scene scene);

/// Seeded players, who steer, push, press buttons, drop out, come back and get kicked.
class Crowd {
public:
    explicit Crowd(unsigned seed) : random_(seed) {}
    void play(Room& room, int ticks);

private:
    [[nodiscard]] bool one_in(unsigned count) { return random_() % count == 0; }
    [[nodiscard]] float signed_unit() { return static_cast<float>(random_() % 201) / 100 - 1; }
    void come_and_go(Room& room);
    void give_input(Room& room, const Player& player);

    std::mt19937 random_;
    std::uint64_t tokens_ = 0;
};

/// Records a room into memory.
class RecordingFile {
public:
    explicit RecordingFile(Room& room);
    /// Ends the recording, and gives the file.
    const Bytes& finish();

    Bytes file;
    std::vector<std::size_t> part_ends;  ///< In `file`. The first is the opening's.

private:
    storage::Recorder recorder_;
};

Bytes save(Room& room);
Room restore(const Bytes& file);
/// All that a room shows, a line for each thing.
std::string describe(Room& room);
/// m, between the bodies of one name. It is infinite if the rooms differ in those.
double farthest_apart(const Room& a, const Room& b);
/// As `fulcrum replay` does, on a recording that must open. Empty if nothing differs.
std::string difference_in(const Bytes& file);

}  // namespace fulcrum::test
