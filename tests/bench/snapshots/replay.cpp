#include "tests/bench/snapshots/replay.hpp"

#include <chrono>
#include <deque>
#include <stdexcept>

namespace fulcrum::bench {
namespace {

using namespace snapshot;

/// What is left of a 1,200-byte datagram after the link's header and the snapshot's table.
constexpr std::size_t payload_bytes = 1100;

struct Delivered {
    std::uint32_t tick = 0;
    std::vector<std::uint32_t> bodies;
};

class Replay {
public:
    Replay(const Run& run, const LinkDef& link, const Observer& observer)
        : run_(run),
          link_(link),
          observer_(observer),
          luck_(link),
          server_(run.bodies),
          client_(run.bodies),
          deliveries_(run.bodies) {}

    PackedCost play() {
        for (const auto& [index, sample] : run_.changes.front()) {
            server_[index].record(sample);
            if (link_.joining) continue;
            client_[index].record(sample);
            deliveries_[index].sent(0);
            deliveries_[index].acknowledged(0);
        }
        for (std::uint32_t tick = 1; tick < run_.changes.size(); ++tick) {
            for (const auto& [index, sample] : run_.changes[tick]) server_[index].record(sample);
            if (luck_.acknowledgements_arrive()) acknowledge(tick);
            if (tick % link_.send_interval == 0) send(tick);
        }
        return cost_;
    }

private:
    void acknowledge(std::uint32_t now) {
        for (; !unacknowledged_.empty(); unacknowledged_.pop_front()) {
            const auto& [tick, bodies] = unacknowledged_.front();
            if (tick + link_.round_trip > now) return;
            for (const std::uint32_t index : bodies) deliveries_[index].acknowledged(tick);
            acknowledged_ = tick;
        }
    }

    void send(std::uint32_t tick) {
        std::vector<std::uint32_t> due;
        for (std::uint32_t index = 0; index < run_.bodies; ++index) {
            if (deliveries_[index].acknowledged_since(server_[index].newest().tick)) continue;
            if (link_.sent_share == 100 || luck_.chance(link_.sent_share)) due.push_back(index);
        }
        if (due.empty()) unacknowledged_.push_back({tick, {}});

        std::array<std::byte, payload_bytes> buffer{};
        for (auto next = due.begin(); next != due.end();) {
            const auto first = next;
            const auto start = std::chrono::steady_clock::now();
            PackedEncoder encoder(run_.settings, tick, acknowledged_, buffer);
            while (next != due.end() && encoder.add(*next, server_[*next], deliveries_[*next]))
                ++next;
            const auto bytes = encoder.finish();
            const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;

            cost_.encode_seconds.push_back(spent.count());
            cost_.bytes += static_cast<double>(bytes.size());
            cost_.bodies += static_cast<double>(next - first);
            if (!luck_.lost()) receive({tick, {first, next}}, bytes);
        }
    }

    void receive(Delivered delivered, std::span<const std::byte> bytes) {
        const FindHistory find = [&](std::uint32_t index) { return &client_.at(index); };
        if (observer_) observer_(delivered.tick, bytes, find);
        std::vector<BodySample> expected, decoded;
        for (const std::uint32_t index : delivered.bodies) {
            expected.push_back({index, server_[index].newest()});
            expected.back().sample.tick = delivered.tick;
        }
        decode_packed(run_.settings, delivered.tick, bytes, find, decoded);
        if (decoded != expected) throw std::logic_error("the client decoded something else");
        for (const auto& [index, sample] : decoded) client_[index].record(sample);
        unacknowledged_.push_back(std::move(delivered));
    }

    const Run& run_;
    const LinkDef& link_;
    const Observer& observer_;
    Luck luck_;
    std::vector<History> server_, client_;
    std::vector<Deliveries> deliveries_;
    std::deque<Delivered> unacknowledged_;
    std::uint32_t acknowledged_ = 0;
    PackedCost cost_;
};

}  // namespace

PackedCost replay(const Run& run, const LinkDef& link, const Observer& observer) {
    return Replay(run, link, observer).play();
}

}  // namespace fulcrum::bench
