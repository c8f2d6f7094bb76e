#include <fulcrum/protocol/simulation/delay_line.hpp>

#include <fulcrum/protocol/link/rates.hpp>

namespace fulcrum::protocol {
namespace {

constexpr std::size_t header_size = 28;  // IPv4 and UDP.
constexpr double max_reordering_delay = 0.05;

}  // namespace

DelayLine::DelayLine(Transport transport, const NetworkConditions& conditions, std::uint64_t seed)
    : transport_(transport), conditions_(conditions), random_(seed) {}

void DelayLine::send(Instant now, ByteView bytes, const Path& path) {
    const bool is_stream = transport_ == Transport::stream;
    if (!is_stream && (now < blackout_end_ || backed_up(now))) return;

    Instant departure = std::max({now, blackout_end_, bottleneck_free_});
    if (conditions_.bits_per_second > 0.0) {
        const auto bits = 8.0 * static_cast<double>(bytes.size() + header_size);
        departure += from_seconds(bits / conditions_.bits_per_second);
    }
    bottleneck_free_ = departure;

    const auto transit = [&] {
        const double jitter = (2.0 * draw() - 1.0) * in_seconds(conditions_.jitter);
        return std::max(conditions_.delay + from_seconds(jitter), Duration{});
    };
    const auto post = [&](Instant arrival) {
        in_transit_.emplace(arrival, Parcel{arrival, Bytes(bytes.begin(), bytes.end()), path});
    };
    const bool lost = draw() < conditions_.loss;
    Instant arrival = departure + transit();
    if (is_stream) {
        if (lost) arrival += 2 * conditions_.delay;
        last_arrival_ = std::max(last_arrival_, arrival);
        post(last_arrival_);
    } else if (!lost) {
        if (draw() < conditions_.reordering) arrival += from_seconds(draw() * max_reordering_delay);
        post(arrival);
        if (draw() < conditions_.duplicates) post(departure + transit());
    }
}

std::optional<DelayLine::Parcel> DelayLine::receive(Instant now) {
    if (in_transit_.empty() || in_transit_.begin()->first > now) return {};
    return std::move(in_transit_.extract(in_transit_.begin()).mapped());
}

bool DelayLine::backed_up(Instant now) const {
    return bottleneck_free_ > now + conditions_.queue;
}

// The standard fixes the engine's output but not its distributions', so none of those is used.
double DelayLine::draw() {
    return static_cast<double>(random_() >> 11U) * 0x1p-53;
}

}  // namespace fulcrum::protocol
