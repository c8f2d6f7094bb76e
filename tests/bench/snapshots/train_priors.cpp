// Prints protocol/snapshot/priors.inc, from the symbols that training runs give rise to. A codec id
// freezes its priors, so this is for making a new codec, not for changing a released one.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <numeric>

#include "protocol/snapshot/decoder.hpp"
#include "tests/bench/snapshots/replay.hpp"

using namespace fulcrum::bench;
using namespace fulcrum::snapshot;

namespace {

using Row = std::array<double, max_symbols>;
using Counts = std::vector<Row>;

class CountingDecoder : public RangeDecoder {
public:
    CountingDecoder(std::span<const std::byte> bytes, Counts& counts, double weight)
        : RangeDecoder(bytes), counts_(counts), weight_(weight) {}

    std::uint32_t symbol(const Distribution& odds, std::uint32_t value) {
        return count(odds, RangeDecoder::symbol(odds, value));
    }
    std::uint32_t outer_symbol(const Distribution& odds) {
        return count(odds, RangeDecoder::outer_symbol(odds));
    }

private:
    std::uint32_t count(const Distribution& odds, std::uint32_t value) {
        counts_[static_cast<std::size_t>(&odds - priors.data())][value] += weight_;
        return value;
    }

    Counts& counts_;
    double weight_;
};

void count(Counts& counts, const RunDef& def, double weight) {
    // The usual link weighs most. The first of the others is a stream, which needs no round trip.
    constexpr std::array<std::pair<LinkDef, double>, 6> links{{
        {{.loss = 2, .joining = true}, 1.0},
        {{.round_trip = 1}, 0.2},
        {{.round_trip = 3, .loss = 1}, 0.2},
        {{.round_trip = 5, .loss = 2, .send_interval = 2}, 0.4},
        {{.round_trip = 14, .loss = 10}, 0.1},
        {{.loss = 2, .sent_share = 25}, 0.2},
    }};
    const Run run = record_run(def);
    std::vector<BodySample> decoded;
    for (const auto& link : links) {
        replay(run, link.first, [&](std::uint32_t tick, auto bytes, const FindHistory& find) {
            CountingDecoder coder(bytes, counts, weight * link.second);
            decoded.clear();
            PackedReader(run.settings, coder, find).read(tick, decoded);
        });
    }
}

Row shares(Row row) {
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& share : row) share /= total;
    return row;
}

/// A row that was seldom used leans on the others of its kind.
Row smoothed(const Counts& counts, const RowBlock& block, std::uint32_t row) {
    constexpr double borrowed_counts = 20;
    const std::uint32_t stride = block.first == rows::residual.first ? surprise_classes : 1;
    Row pooled{};
    std::fill_n(pooled.begin(), block.symbols, 1.0);
    for (std::uint32_t kin = block.first + (row - block.first) % stride; kin < block.end();
         kin += stride) {
        for (std::size_t s = 0; s < block.symbols; ++s) pooled[s] += counts[kin][s];
    }
    Row own = counts[row];
    pooled = shares(pooled);
    for (std::size_t s = 0; s < block.symbols; ++s) own[s] += borrowed_counts * pooled[s];
    return shares(own);
}

/// Three significant bits cost almost nothing, and let a browser's download compress.
long coarse(long frequency) {
    const long step =
        static_cast<long>(std::bit_floor(static_cast<unsigned long>(frequency) >> 2 | 1));
    return frequency >= probability_total / 8 ? frequency : (frequency + step / 2) / step * step;
}

void print_row(const Row& row, std::uint32_t symbols) {
    std::vector<long> frequencies(symbols);
    for (std::size_t s = 0; s < symbols; ++s) {
        frequencies[s] = coarse(std::max(1L, std::lround(row[s] * probability_total)));
    }
    const long excess =
        std::accumulate(frequencies.begin(), frequencies.end(), 0L) - probability_total;
    *std::ranges::max_element(frequencies) -= excess;
    for (std::size_t s = 0; s < symbols; ++s)
        std::printf(s == 0 ? "{%ld" : ", %ld", frequencies[s]);
    std::puts("},");
}

}  // namespace

int main() {
    Counts counts(priors.size());
    std::uint32_t seed = first_training_seed;
    // A blast moves ten times the bodies, so it is weighted down to leave room for the rest.
    for (int i = 0; i < 8; ++i) count(counts, {Script::play, seed++}, 1);
    for (int i = 0; i < 2; ++i) count(counts, {Script::blast, seed++}, 0.8);
    for (const Script script : {Script::play, Script::heap, Script::space}) {
        for (const Precision precision : {Precision{}, Precision{128, 8}, Precision{4096, 12}}) {
            count(counts, {script, seed++, 1200, precision}, 0.2);
        }
    }

    std::puts(
        "// Written by train_priors. Frequencies out of 4096: a row a context, a column a symbol.");
    for (const RowBlock& block : rows::all) {
        std::printf("// %s, from row %u\n", block.name, block.first);
        for (std::uint32_t row = block.first; row < block.end(); ++row) {
            print_row(smoothed(counts, block, row), block.symbols);
        }
    }
}
