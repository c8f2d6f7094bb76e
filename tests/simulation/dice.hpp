#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum::simulation {

/// The standard's distributions differ between libraries, and a seed must mean the same anywhere.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }
    std::size_t below(std::size_t count) { return engine_() % count; }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    bool chance(double probability) { return between(0, 1) < probability; }
    Duration seconds(double low, double high) {
        return std::chrono::duration_cast<Duration>(
            std::chrono::duration<double>(between(low, high)));
    }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace fulcrum::simulation
