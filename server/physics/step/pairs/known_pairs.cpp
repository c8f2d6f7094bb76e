// A pair outlives the overlap of its boxes until it is next looked at, so a search may find it
// again.
#include <bit>

#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// Walking a body's list of pairs misses the cache at each link. It takes about as long as reading
/// this many active pairs in order.
constexpr std::size_t reads_per_walk = 128;

/// A bit for each key, among 64 times as many, so that few other keys are taken for them.
class Sieve {
public:
    Sieve(std::vector<std::uint64_t>& words, std::span<const std::uint64_t> keys)
        : shift_(58 - std::bit_width(keys.size())) {
        words.assign(std::size_t{1} << std::bit_width(keys.size()), 0);
        for (const std::uint64_t key : keys) words[bit_of(key) / 64] |= 1ULL << bit_of(key) % 64;
        words_ = words.data();
    }

    [[nodiscard]] bool may_hold(std::uint64_t key) const {
        return (words_[bit_of(key) / 64] >> bit_of(key) % 64 & 1U) != 0;
    }

private:
    /// Fibonacci hashing: the top bits of the key times 2^64 over the golden ratio.
    [[nodiscard]] std::uint64_t bit_of(std::uint64_t key) const {
        return key * 0x9e3779b97f4a7c15 >> shift_;
    }

    std::uint64_t shift_;
    const std::uint64_t* words_;
};

void mark_active(const Step& step, std::span<const std::uint64_t> keys,
                 std::vector<std::uint8_t>& known) {
    const Sieve sieve(step.scratch.sieve, keys);
    for (const std::vector<ActivePair>* list : {&step.state.active, &step.state.watching}) {
        step.scratch.workers.share(size_of(*list), 4096, [&](Index begin, Index end, unsigned) {
            for (const ActivePair& pair : std::span(*list).subspan(begin, end - begin)) {
                const std::uint64_t key = std::uint64_t{pair.a} << 32U | pair.b;
                if (!sieve.may_hold(key)) continue;
                const auto at = std::lower_bound(keys.begin(), keys.end(), key);
                if (at != keys.end() && *at == key) known[at - keys.begin()] = 1;
            }
        });
    }
}

/// Only sleep, or a joint that mutes it, takes a pair off the lists.
bool would_be_active(const State& state, Index a, Index b) {
    return (state.activities[a].awake || state.activities[b].awake) &&
           (state.bodies[a].first_joint == none || state.bodies[b].first_joint == none);
}

}  // namespace

void drop_known_pairs(const Step& step, std::vector<std::uint64_t>& keys) {
    const State& state = step.state;
    std::vector<std::uint8_t>& known = step.scratch.known_pairs;
    known.assign(keys.size(), 0);
    const bool reads = keys.size() * reads_per_walk > state.active.size() + state.watching.size();
    if (reads) mark_active(step, keys, known);
    step.scratch.workers.share(size_of(keys), 256, [&](Index begin, Index end, unsigned) {
        for (Index i = begin; i < end; ++i) {
            const auto a = static_cast<Index>(keys[i] >> 32U), b = static_cast<Index>(keys[i]);
            if (known[i] != 0 || (reads && would_be_active(state, a, b))) continue;
            known[i] = find_pair(state, a, b) != none ? 1 : 0;
        }
    });
    std::size_t kept = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (known[i] == 0) keys[kept++] = keys[i];
    }
    keys.resize(kept);
}

}  // namespace fulcrum::physics
