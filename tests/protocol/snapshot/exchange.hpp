// A server and a client that exchange `packed` snapshots of made-up motion over a seeded, bad link.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include <fulcrum/protocol/snapshot/encoder.hpp>

namespace fulcrum::snapshot::testing {

struct ExchangeDef {
    std::uint32_t seed = 1;
    Precision precision{};
    std::uint32_t first_tick = 0;
    std::uint32_t bodies = 30;
    std::size_t byte_limit = 1200;
    std::uint32_t delay = 3;   ///< ticks each way
    std::uint32_t jitter = 0;  ///< ticks
    std::uint32_t loss = 0;    ///< percent, each way
    bool eventful = true;      ///< Bodies are knocked, rest, teleport, lag and go unsent.
    double origin = 0;         ///< m
};

struct Datagram {
    std::uint32_t tick = 0;
    std::vector<std::byte> bytes;
    std::vector<BodySample> sent;
};

struct Arrival {
    Datagram datagram;
    DecodeStatus status = DecodeStatus::ok;
    std::vector<BodySample> decoded;
};

class Exchange {
public:
    explicit Exchange(const ExchangeDef& def)
        : def_(def),
          settings_(packed_settings(def.precision, {0, -gravity, 0}, tick_rate)),
          random_(def.seed),
          movers_(def.bodies),
          codes_(settings_, history_),
          settled_(def.first_tick) {
        std::uint32_t index = 0;
        for (Mover& mover : movers_) {
            mover.index = index += 1 + (chance(20) ? below(5000) : 0);
            mover.position = {def.origin + between(50), between(50), between(50) - def.origin};
            knock(mover);
            pages_.try_emplace(index / page_size, index / page_size).first->second.insert(index);
        }
    }
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;

    /// Runs one tick, and returns what reached the client in it.
    std::vector<Arrival> step() {
        ++now_;
        for (Mover& mover : movers_) move(mover);
        history_.commit(tick());
        for (const Datagram& datagram : take(acknowledgements_)) acknowledge(datagram);
        post(in_flight_, encode());

        std::vector<Arrival> arrivals;
        for (const Datagram& datagram : take(in_flight_)) {
            Arrival& arrival = arrivals.emplace_back(decode(datagram));
            for (const BodySample& body : arrival.decoded) client_[body.index].record(body.sample);
            if (arrival.status == DecodeStatus::ok) post(acknowledgements_, datagram);
        }
        return arrivals;
    }

    [[nodiscard]] Arrival decode(const Datagram& datagram) const {
        Arrival arrival{datagram};
        const FindHistory find = [&](std::uint32_t index) {
            const auto found = client_.find(index);
            return found == client_.end() ? nullptr : &found->second;
        };
        arrival.status =
            decode_packed(settings_, datagram.tick, datagram.bytes, find, arrival.decoded);
        return arrival;
    }

    [[nodiscard]] const PackedSettings& settings() const { return settings_; }

private:
    static constexpr float gravity = 9.81f, tick_rate = 60;
    using Queue = std::multimap<std::uint32_t, Datagram>;

    struct Mover {
        std::uint32_t index = 0;
        std::array<double, 3> position{}, velocity{}, half_turn{};
        std::array<double, 4> rotation{0, 0, 0, 1};
        std::uint32_t resting = 0;  ///< ticks left
        std::uint8_t teleports = 0;
        std::uint8_t behind = 0;
        std::optional<std::uint32_t> acknowledged;  ///< The newest tick.
    };

    // The standard's distributions differ between libraries, and its engines do not.
    std::uint32_t below(std::uint32_t limit) {
        return static_cast<std::uint32_t>(random_() % limit);
    }
    bool chance(std::uint32_t percent) { return below(100) < percent; }
    double between(double limit) { return (below(2001) / 1000.0 - 1) * limit; }
    [[nodiscard]] std::uint32_t tick() const { return def_.first_tick + now_; }

    void knock(Mover& mover) {
        const double violence = def_.eventful && chance(10) ? 8 : 1;
        for (double& speed : mover.velocity) speed = between(10 * violence);
        for (double& angle : mover.half_turn) angle = between(0.05 * violence);
    }

    void move(Mover& mover) {
        if (def_.eventful) {
            if (chance(3)) knock(mover);
            if (mover.resting == 0 && chance(1)) mover.resting = 2 + below(150);
            if (below(400) == 0) {
                ++mover.teleports;
                mover.position[0] += between(1e6);
            }
        }
        if (mover.resting > 0) {
            --mover.resting;
        } else {
            fly(mover);
        }
        // Every fifth body is stepped on every third tick only.
        const Sample* last = history_.newest(mover.index);
        const bool slow = def_.eventful && mover.index % 5 == 0 && last != nullptr;
        mover.behind = slow && mover.behind < 2 ? mover.behind + 1 : 0;
        if (slow) history_.set_pose_tick(mover.index, tick() - mover.behind);
        if (mover.behind != 0) return;

        std::array<float, 4> rotation{};
        std::ranges::transform(mover.rotation, rotation.begin(),
                               [](double component) { return static_cast<float>(component); });
        Sample sample{0, quantise(mover.position, rotation, def_.precision), mover.resting > 0,
                      mover.teleports};
        if (last != nullptr) sample.tick = last->tick;
        if (last != nullptr && sample == *last) return;
        sample.tick = tick();
        history_.record(mover.index, sample);
    }

    static void fly(Mover& mover) {
        mover.velocity[1] -= gravity / tick_rate;
        for (std::size_t i = 0; i < 3; ++i) mover.position[i] += mover.velocity[i] / tick_rate;
        const auto [a, b, c] = mover.half_turn;
        const auto [x, y, z, w] = mover.rotation;
        mover.rotation = {x + a * w + b * z - c * y, y + b * w + c * x - a * z,
                          z + c * w + a * y - b * x, w - a * x - b * y - c * z};
        double sum = 0;
        for (const double component : mover.rotation) sum += component * component;
        for (double& component : mover.rotation) component /= std::sqrt(sum);
    }

    Mover& find_mover(std::uint32_t index) {
        return *std::ranges::lower_bound(movers_, index, {}, &Mover::index);
    }

    Datagram encode() {
        Datagram datagram{tick(), {}, {}};
        codes_.reset(tick());
        PackedEncoder encoder(codes_, settled_, buffer_, def_.byte_limit);
        const std::uint32_t start = def_.eventful ? below(def_.bodies) : 0;
        for (std::uint32_t i = 0; i < def_.bodies; ++i) {
            Mover& mover = movers_[(start + i) % def_.bodies];
            Sample sample = *history_.newest(mover.index);
            DeliveryPage& page = pages_.at(mover.index / page_size);
            if (mover.acknowledged && ticks_after(*mover.acknowledged, sample.tick) >= 0) continue;
            if (def_.eventful && chance(mover.index % 3 * 45)) continue;
            const BodyMask sure = mover.acknowledged ? page.last_sent_at(*mover.acknowledged) : 0;
            page.doubtful |= bit_of(mover.index) & ~sure;
            if (encoder.add(page, bit_of(mover.index)) != 0) continue;
            sample.tick = tick();
            datagram.sent.push_back({mover.index, sample, mover.behind});
        }
        const std::span<const std::byte> bytes = encoder.finish();
        datagram.bytes.assign(bytes.begin(), bytes.end());
        unsettled_.push_back(datagram);
        return datagram;
    }

    void acknowledge(const Datagram& datagram) {
        for (; !unsettled_.empty() && ticks_after(unsettled_.front().tick, datagram.tick) <= 0;
             unsettled_.pop_front()) {
            settled_ = unsettled_.front().tick;
            for (const BodySample& body : unsettled_.front().sent) {
                pages_.at(body.index / page_size).lost.insert(settled_);
            }
        }
        for (const BodySample& body : datagram.sent) {
            pages_.at(body.index / page_size).lost.erase(datagram.tick);
            std::optional<std::uint32_t>& newest = find_mover(body.index).acknowledged;
            if (!newest || ticks_after(datagram.tick, *newest) > 0) newest = datagram.tick;
        }
    }

    void post(Queue& queue, const Datagram& datagram) {
        for (int copies = def_.jitter != 0 && chance(5) ? 2 : 1; copies > 0; --copies) {
            if (chance(def_.loss)) continue;
            queue.emplace(now_ + def_.delay + below(def_.jitter + 1), datagram);
        }
    }

    std::vector<Datagram> take(Queue& queue) const {
        std::vector<Datagram> due;
        while (!queue.empty() && queue.begin()->first <= now_) {
            due.push_back(std::move(queue.extract(queue.begin()).mapped()));
        }
        return due;
    }

    ExchangeDef def_;
    PackedSettings settings_;
    std::mt19937 random_;
    std::vector<Mover> movers_;
    std::map<std::uint32_t, DeliveryPage> pages_;
    SharedHistory history_;
    CodeCache codes_;
    PackedEncoder::Memory buffer_;
    std::deque<Datagram> unsettled_;
    std::map<std::uint32_t, History> client_;
    Queue in_flight_, acknowledgements_;
    std::uint32_t now_ = 0;
    std::uint32_t settled_;
};

}  // namespace fulcrum::snapshot::testing
