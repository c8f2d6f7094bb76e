#include <algorithm>
#include <bit>
#include <random>

#include <fulcrum/wire/packed_inputs.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::wire {
namespace {

class RandomBatches {
public:
    explicit RandomBatches(unsigned seed) : random_(seed) {}

    std::uint32_t below(std::uint64_t limit) {
        return static_cast<std::uint32_t>(random_() % limit);
    }
    /// Of any magnitude.
    std::uint32_t number() { return below(std::uint64_t{1} << below(33)); }

    InputBatch batch(std::uint64_t tick) {
        InputBatch made{.number = static_cast<std::uint16_t>(number()),
                        .tick = tick + below(200) - 100,
                        .view_lag = static_cast<float>(below(400)) / 16};
        const std::uint32_t style = below(4);
        for (std::uint32_t n = below(9); n > 0; --n) {
            Input input{.buttons = below(2) * number(),
                        .force = vector(style),
                        .torque = vector(below(2) * style),
                        .frame = static_cast<Frame>(below(2))};
            for (std::int16_t& axis : input.axes)
                axis = static_cast<std::int16_t>(below(2) * number());
            if (below(3) == 0) {
                input.aim.emplace().yaw = static_cast<std::int32_t>(number());
                input.aim->pitch = static_cast<std::int32_t>(number() - 9999);
            }
            made.held.push_back({made.tick + 9 - number() % 100000, body(), input});
        }
        for (std::uint32_t n = below(4) * below(20); n > 0; --n) {
            ScheduledPush next{static_cast<std::uint16_t>(number()),
                               made.tick - below(9),
                               number(),
                               body(),
                               {{},
                                static_cast<ForceMode>(below(4)),
                                static_cast<Frame>(below(2)),
                                below(2) == 0}};
            if (below(3) == 0) next.push.point = DVec3{0.1 * number(), -1e300, 0};
            if (!made.pushes.empty() && below(2) == 0) ++(next = made.pushes.back()).number;
            next.push.vector = vector(style);
            made.pushes.push_back(next);
        }
        for (std::uint32_t n = below(3) * below(50), index = 0; n > 0; --n) {
            made.predicted.push_back(
                {index += 1 + below(999), made.view_lag / static_cast<float>(1 + below(3))});
        }
        return made;
    }

private:
    BodyId body() { return below(3) == 0 ? BodyId{number(), number()} : BodyId{}; }

    Vec3 vector(std::uint32_t style) {
        Vec3 made;
        for (int axis = 0; axis < 3 && style > 0; ++axis) {
            const float any = std::bit_cast<float>(below(std::uint64_t{1} << 32));
            made[axis] =
                style == 1 && !std::isnan(any) ? any : static_cast<float>(below(4000)) / 7 - 250;
        }
        return style == 2 ? round_for_packing(made) : made;
    }

    std::mt19937_64 random_;
};

Bytes as_table(const InputBatch& batch, SnapshotAcks acks) {
    Builder out;
    out.Finish(write(out, batch, acks));
    return {out.GetBufferPointer(), out.GetBufferPointer() + out.GetSize()};
}

TEST_CASE("packed inputs say all that the table says") {
    RandomBatches random(1);
    for (int round = 0; round < 2000; ++round) {
        CAPTURE(round);
        const std::uint64_t tick =
            std::uint64_t{200000} + (round % 2 == 0 ? random.number() : 0xfffcf2c0u);
        const InputBatch batch = random.batch(tick);
        const std::uint64_t missing = std::uint64_t{random.number()} << random.below(33);
        const SnapshotAcks acks{static_cast<std::uint16_t>(random.number()),
                                ~missing >> random.below(2) * random.below(64) | 1};
        Bytes packed;
        pack_inputs(batch, acks, packed);
        REQUIRE(is_packed_inputs(packed));
        REQUIRE_FALSE(is_packed_inputs(as_table(batch, acks)));

        InputBatch back = random.batch(tick);
        SnapshotAcks acks_back;
        REQUIRE(unpack_inputs(packed, tick, back, acks_back));
        REQUIRE(back.tick == batch.tick);
        REQUIRE(as_table(back, acks_back) == as_table(batch, acks));
        packed.pop_back();
        REQUIRE_FALSE(unpack_inputs(packed, tick, back, acks_back));
    }
}

TEST_CASE("an aim follows all else, so a batch without one is no longer for it") {
    InputBatch batch{.tick = 100, .held = {{.tick = 100, .input = {.axes = {0, 0, 9}}}}};
    Bytes plain, aimed;
    pack_inputs(batch, {}, plain);
    batch.held[0].input.set_aim(-3, 1.5);
    pack_inputs(batch, {}, aimed);
    // 33 bits of header, 10 of acks and view, 24 of the change and 1 of pushes.
    CHECK(plain.size() == 9);
    CHECK(aimed.size() <= plain.size() + 7);
    CHECK(std::equal(plain.begin(), plain.end() - 1, aimed.begin()));
}

TEST_CASE("any bytes unpack to a bounded batch, or are refused") {
    RandomBatches random(2);
    int refused = 0;
    for (int round = 0; round < 5000; ++round) {
        Bytes packed;
        pack_inputs(random.batch(1000000), {}, packed);
        for (int hit = 0; hit < 3; ++hit) {
            packed[random.below(packed.size())] = static_cast<std::uint8_t>(random.number());
        }
        InputBatch batch;
        SnapshotAcks acks;
        refused += unpack_inputs(packed, 0, batch, acks) ? 0 : 1;
        REQUIRE(std::max(batch.held.size(), batch.pushes.size()) <= max_packed_items);
        REQUIRE(batch.predicted.size() <= 128);
    }
    CHECK(refused > 100);
}

TEST_CASE("rounding for packing is within 2^-12 of the largest component") {
    RandomBatches random(3);
    for (int round = 0; round < 1000; ++round) {
        const float largest =
            std::ldexp(1 + static_cast<float>(random.below(999)) / 1000, round / 4 - 123);
        const Vec3 vector{largest * 0.123f, -largest, largest * 1e-6f};
        const Vec3 error = round_for_packing(vector) - vector;
        REQUIRE(std::max({std::abs(error.x), std::abs(error.y), std::abs(error.z)}) <=
                largest / 4096);
    }
    CHECK(round_for_packing({10, -0.5f, 0}) == Vec3{10, -0.5f, 0});
}

}  // namespace
}  // namespace fulcrum::wire
