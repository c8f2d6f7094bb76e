#include <fulcrum/wire/packed_inputs.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include "wire/packed_series.hpp"
#include "wire/view_claim.hpp"

namespace fulcrum::wire {
namespace {

constexpr unsigned view_lag_order = 7, index_gap_order = 3, body_order = 8;

template <class T>
using Column = std::array<T, max_packed_items>;

/// Writes the field that `of` picks from each item.
template <class T, class Item, class Of>
void write_field(BitWriter& out, const std::vector<Item>& items, Of&& of) {
    Column<T> column;
    std::ranges::transform(items, column.begin(), of);
    write_series(out, std::span<const T>(column).first(items.size()));
}

template <class T, class Item, class Of>
void read_field(BitReader& in, std::vector<Item>& items, Of&& of) {
    Column<T> column;
    read_series(in, std::span<T>(column).first(items.size()));
    for (std::size_t i = 0; i < items.size(); ++i) of(items[i]) = column[i];
}

constexpr auto axes_of = [](auto& change) -> auto& { return change.input.axes; };
constexpr auto force_of = [](auto& change) -> auto& { return change.input.force; };
constexpr auto torque_of = [](auto& change) -> auto& { return change.input.torque; };
constexpr auto vector_of = [](auto& push) -> auto& { return push.push.vector; };

/// From the last item back, each against the tick before that of the one after it.
template <class Item>
void write_ticks(BitWriter& out, const std::vector<Item>& items, std::uint64_t tick) {
    std::uint32_t expected = wrap_tick(tick);
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
        out.golomb(0, zigzag(static_cast<std::int32_t>(wrap_tick(item->tick) - expected)));
        expected = wrap_tick(item->tick) - 1;
    }
}

template <class Item>
void read_ticks(BitReader& in, std::vector<Item>& items, std::uint64_t tick) {
    std::uint32_t expected = wrap_tick(tick);
    for (auto item = items.rbegin(); item != items.rend(); ++item, --expected) {
        expected += static_cast<std::uint32_t>(unzigzag(in.golomb(0)));
        item->tick = unwrap_tick(expected, tick);
    }
}

void write_body(BitWriter& out, BodyId body) {
    if (!out.flag(body != BodyId{})) return;
    out.golomb(body_order, body.index);
    out.golomb(1, body.generation);
}

BodyId read_body(BitReader& in) {
    if (!in.flag()) return {};
    return {in.golomb(body_order), in.golomb(1)};
}

/// Runs of ones and zeros in turn, from bit 0 up to the last one.
void write_acks(BitWriter& out, SnapshotAcks acks) {
    if (!out.flag((acks.bits & 1) != 0)) return;
    out.bits(16, acks.newest);
    if (out.flag(acks.bits == UINT64_MAX)) return;
    for (std::uint64_t bits = acks.bits;;) {
        const auto ones = static_cast<unsigned>(std::countr_one(bits));
        out.golomb(2, ones - 1);
        if (!out.flag((bits >>= ones) != 0)) return;
        const auto zeros = static_cast<unsigned>(std::countr_zero(bits));
        out.golomb(0, zeros - 1);
        bits >>= zeros;
    }
}

SnapshotAcks read_acks(BitReader& in) {
    if (!in.flag()) return {};
    SnapshotAcks acks{static_cast<std::uint16_t>(in.bits(16)), 0};
    if (in.flag()) return {acks.newest, UINT64_MAX};
    for (unsigned place = 0; place < 64 && in.ok(); place += in.golomb(0, 63) + 1) {
        const unsigned ones = in.golomb(2, 63 - place) + 1;
        acks.bits |= UINT64_MAX >> (64 - ones) << place;
        place += ones;
        if (!in.flag()) return acks;
    }
    in.fail();
    return {};
}

void write_view(BitWriter& out, const InputBatch& batch) {
    out.golomb(view_lag_order, quantise_view_lag(batch.view_lag));
    std::vector<std::uint32_t> predicted = quantise_predicted(batch);
    std::ranges::sort(predicted);
    out.golomb(0, static_cast<std::uint32_t>(predicted.size()));
    std::uint32_t last = 0;
    for (const std::uint32_t body : predicted) {
        out.golomb(index_gap_order, (body >> share_bits) - (last >> share_bits));
        if (out.flag(((body ^ last) & whole_share) != 0)) out.bits(share_bits, body);
        last = body;
    }
}

void read_view(BitReader& in, InputBatch& batch) {
    batch.view_lag = view_lag_of(static_cast<std::uint16_t>(in.golomb(view_lag_order, UINT16_MAX)));
    batch.predicted.resize(in.golomb(0, max_predicted));
    std::uint32_t index = 0, share = 0;
    for (PredictedBody& body : batch.predicted) {
        index += in.golomb(index_gap_order);
        if (in.flag()) share = in.bits(share_bits);
        body = predicted_body_of(index << share_bits | share, batch.view_lag);
    }
}

void write_held(BitWriter& out, const InputBatch& batch) {
    out.golomb(2, static_cast<std::uint32_t>(batch.held.size()));
    if (batch.held.empty()) return;
    write_ticks(out, batch.held, batch.tick);
    InputChange last;
    for (const InputChange& change : batch.held) {
        const std::uint32_t toggled = change.input.buttons ^ last.input.buttons;
        const bool retargets = change.body != last.body || change.input.frame != last.input.frame;
        last = change;
        if (!out.flag(toggled != 0 || retargets)) continue;
        out.golomb(1, static_cast<std::uint32_t>(std::popcount(toggled)));
        for (std::uint32_t left = toggled; left != 0; left &= left - 1) {
            out.bits(5, static_cast<unsigned>(std::countr_zero(left)));
        }
        out.flag(change.input.frame == Frame::body);
        write_body(out, change.body);
    }
    write_field<Axes>(out, batch.held, axes_of);
    write_field<Vec3>(out, batch.held, force_of);
    write_field<Vec3>(out, batch.held, torque_of);
}

void read_held(BitReader& in, InputBatch& batch) {
    batch.held.resize(in.golomb(2, max_packed_items));
    if (batch.held.empty()) return;
    read_ticks(in, batch.held, batch.tick);
    InputChange last;
    for (InputChange& change : batch.held) {
        if (in.flag()) {
            for (std::uint32_t n = in.golomb(1, 32); n > 0; --n)
                last.input.buttons ^= 1u << in.bits(5);
            last.input.frame = in.flag() ? Frame::body : Frame::world;
            last.body = read_body(in);
        }
        change = {change.tick, last.body, last.input};
    }
    read_field<Axes>(in, batch.held, axes_of);
    read_field<Vec3>(in, batch.held, force_of);
    read_field<Vec3>(in, batch.held, torque_of);
}

/// Whether only the tick and the vector tell `next` from the push after `last`.
bool follows(const ScheduledPush& last, const ScheduledPush& next) {
    const Push &a = last.push, &b = next.push;
    return next.number == static_cast<std::uint16_t>(last.number + 1) && next.ticks == last.ticks &&
           next.body == last.body && a.mode == b.mode && a.frame == b.frame &&
           a.torque == b.torque && a.point == b.point;
}

void write_pushes(BitWriter& out, const InputBatch& batch) {
    out.golomb(0, static_cast<std::uint32_t>(batch.pushes.size()));
    if (batch.pushes.empty()) return;
    write_ticks(out, batch.pushes, batch.tick);
    ScheduledPush last;
    for (const ScheduledPush& next : batch.pushes) {
        const auto skipped = static_cast<std::int16_t>(next.number - last.number - 1);
        const bool is_alike = out.flag(follows(last, next));
        last = next;
        if (is_alike) continue;
        out.golomb(0, zigzag(skipped));
        out.golomb(1, next.ticks);
        write_body(out, next.body);
        out.bits(2, static_cast<unsigned>(next.push.mode));
        out.flag(next.push.frame == Frame::body);
        out.flag(next.push.torque);
        if (!out.flag(next.push.point.has_value())) continue;
        for (int axis = 0; axis < 3; ++axis) {
            out.bits(64, std::bit_cast<std::uint64_t>((*next.push.point)[axis]));
        }
    }
    write_field<Vec3>(out, batch.pushes, vector_of);
}

std::optional<DVec3> read_point(BitReader& in) {
    if (!in.flag()) return {};
    DVec3 point;
    for (int axis = 0; axis < 3; ++axis) {
        const std::uint64_t low = in.bits(32);
        point[axis] = std::bit_cast<double>(low | std::uint64_t{in.bits(32)} << 32);
    }
    return point;
}

void read_pushes(BitReader& in, InputBatch& batch) {
    batch.pushes.resize(in.golomb(0, max_packed_items));
    if (batch.pushes.empty()) return;
    read_ticks(in, batch.pushes, batch.tick);
    ScheduledPush last;
    for (ScheduledPush& next : batch.pushes) {
        ++last.number;
        if (!in.flag()) {
            last.number =
                static_cast<std::uint16_t>(last.number + unzigzag(in.golomb(0, UINT16_MAX)));
            last.ticks = in.golomb(1);
            last.body = read_body(in);
            last.push.mode = static_cast<ForceMode>(in.bits(2));
            last.push.frame = in.flag() ? Frame::body : Frame::world;
            last.push.torque = in.flag();
            last.push.point = read_point(in);
        }
        last.tick = next.tick;
        next = last;
    }
    read_field<Vec3>(in, batch.pushes, vector_of);
}

/// They come last and only if there are any, so a game that does not aim pays no bit for them.
void write_aims(BitWriter& out, const InputBatch& batch) {
    Column<Aim> aims;
    std::size_t count = 0;
    for (const InputChange& change : batch.held) {
        if (change.input.aim) aims[count++] = change.input.aim->bounded();
    }
    if (count == 0) return;
    out.flag(true);
    for (const InputChange& change : batch.held) out.flag(change.input.aim.has_value());
    write_series(out, std::span<const Aim>(aims).first(count));
}

void read_aims(BitReader& in, InputBatch& batch) {
    if (in.at_end() || !in.flag()) return;
    Column<Input*> aiming{};
    std::size_t count = 0;
    for (InputChange& change : batch.held) {
        if (in.flag()) aiming[count++] = &change.input;
    }
    Column<Aim> aims;
    read_series(in, std::span(aims).first(count));
    for (std::size_t i = 0; i < count; ++i) aiming[i]->aim = aims[i].bounded();
}

}  // namespace

void pack_inputs(const InputBatch& batch, SnapshotAcks acks, Bytes& out) {
    out.clear();
    BitWriter writer(out);
    writer.flag(true);
    writer.bits(16, batch.number);
    writer.bits(16, batch.tick);
    write_acks(writer, acks);
    write_view(writer, batch);
    write_held(writer, batch);
    write_pushes(writer, batch);
    write_aims(writer, batch);
}

bool unpack_inputs(ByteView message, std::uint64_t tick, InputBatch& batch, SnapshotAcks& acks) {
    BitReader reader(message);
    if (!reader.flag()) return false;
    batch.number = static_cast<std::uint16_t>(reader.bits(16));
    const auto ahead = static_cast<std::int16_t>(reader.bits(16) - wrap_tick(tick));
    batch.tick = unwrap_tick(wrap_tick(tick) + static_cast<std::uint32_t>(ahead), tick);
    acks = read_acks(reader);
    read_view(reader, batch);
    read_held(reader, batch);
    read_pushes(reader, batch);
    read_aims(reader, batch);
    return reader.ok();
}

}  // namespace fulcrum::wire
