#include "tests/bench/snapshots/replay.hpp"

#include <chrono>
#include <deque>
#include <stdexcept>

#include <fulcrum/protocol/snapshot/encoder.hpp>

namespace fulcrum::bench {
namespace {

using namespace snapshot;

/// What is left of a 1,200-byte datagram after the link's header and the snapshot's table.
constexpr std::size_t payload_bytes = 1100;

struct Datagram {
    std::uint32_t tick = 0;
    std::vector<std::uint32_t> bodies;
    bool arrived = true;
};

class Replay {
public:
    Replay(const Run& run, const LinkDef& link, const Observer& observer)
        : run_(run),
          link_(link),
          observer_(observer),
          luck_(link),
          client_(run.bodies),
          acknowledged_(run.bodies, -1),
          codes_(run.settings, server_) {
        for (std::uint32_t index = 0; index < run.bodies; ++index) {
            if (index % page_size == 0) pages_.emplace_back(index / page_size);
            pages_.back().insert(index);
        }
    }

    PackedCost play() {
        for (const BodySample& body : run_.changes.front()) {
            server_.record(body.index, body.sample);
            if (link_.joining) continue;
            client_[body.index].record(body.sample);
            pages_[body.index / page_size].note_sent(bit_of(body.index), 0);
            acknowledged_[body.index] = 0;
        }
        server_.commit(0);
        for (std::uint32_t tick = 1; tick < run_.changes.size(); ++tick) {
            for (const BodySample& body : run_.changes[tick])
                server_.record(body.index, body.sample);
            server_.commit(tick);
            if (luck_.acknowledgements_arrive()) acknowledge(tick);
            if (tick % link_.send_interval == 0) send(tick);
        }
        return cost_;
    }

private:
    [[nodiscard]] bool is_current(std::uint32_t index) const {
        return acknowledged_[index] >= server_.newest(index)->tick;
    }

    void acknowledge(std::uint32_t now) {
        for (; !unacknowledged_.empty(); unacknowledged_.pop_front()) {
            const auto& [tick, bodies, arrived] = unacknowledged_.front();
            if (tick + link_.round_trip > now) return;
            if (arrived) settled_ = tick;
            for (const std::uint32_t index : bodies) {
                DeliveryPage& page = pages_[index / page_size];
                if (arrived) {
                    acknowledged_[index] = tick;
                    continue;
                }
                page.lost.insert(tick);
                if (!is_current(index)) page.doubtful |= page.last_sent_at(tick) & bit_of(index);
            }
        }
    }

    void send(std::uint32_t tick) {
        std::vector<BodyMask> due(pages_.size());
        for (std::uint32_t index = 0; index < run_.bodies; ++index) {
            if (!is_current(index) && (link_.sent_share == 100 || luck_.chance(link_.sent_share))) {
                due[index / page_size] |= bit_of(index);
            }
        }
        codes_.reset(tick);
        std::uint32_t page = 0;
        do {
            const std::vector<BodyMask> before = due;
            const auto start = std::chrono::steady_clock::now();
            PackedEncoder encoder(codes_, settled_, buffer_, payload_bytes);
            for (; page < due.size(); ++page) {
                if (due[page] != 0) due[page] = encoder.add(pages_[page], due[page]);
                if (due[page] != 0) break;
            }
            const auto bytes = encoder.finish();
            const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;

            Datagram& datagram = unacknowledged_.emplace_back(Datagram{tick, {}});
            for (std::uint32_t n = 0; n < due.size(); ++n) {
                for_each_body(n, before[n] & ~due[n],
                              [&](std::uint32_t index) { datagram.bodies.push_back(index); });
            }
            if (bytes.empty()) return;
            cost_.encode_seconds.push_back(spent.count());
            cost_.bytes += static_cast<double>(bytes.size());
            cost_.bodies += static_cast<double>(datagram.bodies.size());
            datagram.arrived = !luck_.lost();
            if (datagram.arrived) receive(datagram, bytes);
        } while (page < due.size());
    }

    void receive(const Datagram& datagram, std::span<const std::byte> bytes) {
        const FindHistory find = [&](std::uint32_t index) { return &client_.at(index); };
        if (observer_) observer_(datagram.tick, bytes, find);
        std::vector<BodySample> expected, decoded;
        for (const std::uint32_t index : datagram.bodies) {
            expected.push_back({index, *server_.newest(index)});
            expected.back().sample.tick = datagram.tick;
        }
        decode_packed(run_.settings, datagram.tick, bytes, find, decoded);
        if (decoded != expected) throw std::logic_error("the client decoded something else");
        for (const BodySample& body : decoded) client_[body.index].record(body.sample);
    }

    const Run& run_;
    const LinkDef& link_;
    const Observer& observer_;
    Luck luck_;
    SharedHistory server_;
    std::vector<History> client_;
    std::vector<std::int64_t> acknowledged_;  ///< Each body's newest tick.
    std::vector<DeliveryPage> pages_;
    CodeCache codes_;
    PackedEncoder::Memory buffer_;
    std::deque<Datagram> unacknowledged_;
    std::uint32_t settled_ = 0;
    PackedCost cost_;
};

}  // namespace

PackedCost replay(const Run& run, const LinkDef& link, const Observer& observer) {
    return Replay(run, link, observer).play();
}

}  // namespace fulcrum::bench
