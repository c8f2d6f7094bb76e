#include <fulcrum/room/storage/poses.hpp>

#include <cmath>
#include <utility>

#include <fulcrum/base/byte_io.hpp>

namespace fulcrum::storage {
namespace {

void put(std::uint64_t number, Bytes& bytes) {
    std::uint64_t zigzag = number << 1U ^ (0 - (number >> 63U));
    for (; zigzag >= 0x80; zigzag >>= 7U)
        bytes.push_back(static_cast<std::uint8_t>(zigzag | 0x80U));
    bytes.push_back(static_cast<std::uint8_t>(zigzag));
}

std::uint64_t take(ByteReader& in) {
    std::uint64_t zigzag = 0, byte = 0x80;
    for (unsigned shift = 0; byte >= 0x80 && shift < 64; shift += 7) {
        byte = in.read<std::uint8_t>();
        zigzag |= (byte & 0x7fU) << shift;
    }
    return zigzag >> 1U ^ (0 - (zigzag & 1U));
}

}  // namespace

void PoseCoder::Track::add(const Numbers& next) {
    for (std::size_t i = 0; i < next.size(); ++i) {
        predicted[i] = seen ? 2 * next[i] - last[i] : next[i];
    }
    last = next;
    seen = true;
}

void PoseCoder::write(std::span<const RecordedPose> poses, Bytes& bytes) {
    const auto in_steps = [](double value, double steps) {
        return static_cast<std::uint64_t>(std::llrint(value * steps));
    };
    bytes.clear();
    std::uint64_t previous = 0;
    for (const auto& [body, asleep, pose] : poses) {
        const auto& [p, q] = pose;
        const double metre = steps_.per_metre, turn = steps_.per_rotation;
        const Numbers numbers{in_steps(p.x, metre), in_steps(p.y, metre), in_steps(p.z, metre),
                              in_steps(q.x, turn),  in_steps(q.y, turn),  in_steps(q.z, turn),
                              in_steps(q.w, turn)};
        put(body - std::exchange(previous, body), bytes);
        put(asleep ? 1 : 0, bytes);
        Track& track = tracks_[body];
        for (std::size_t i = 0; i < numbers.size(); ++i)
            put(numbers[i] - track.predicted[i], bytes);
        track.add(numbers);
    }
}

Result<std::vector<RecordedPose>> PoseCoder::read(ByteView bytes) {
    if (steps_.per_metre == 0 || steps_.per_rotation == 0) return Error{"poses", "have no scale"};
    std::vector<RecordedPose> poses;
    std::uint32_t body = 0;
    for (ByteReader in(bytes); !in.rest().empty();) {
        body += static_cast<std::uint32_t>(take(in));
        const bool asleep = (take(in) & 1U) != 0;
        Track& track = tracks_[body];
        Numbers numbers = track.predicted;
        for (std::uint64_t& number : numbers) number += take(in);
        if (!in.ok()) return Error{"poses", "are cut short"};
        track.add(numbers);

        const auto value = [&](std::size_t i, double steps) {
            return static_cast<double>(static_cast<std::int64_t>(numbers[i])) / steps;
        };
        const auto along = [&](std::size_t i) { return value(i, steps_.per_metre); };
        const auto about = [&](std::size_t i) {
            return static_cast<float>(value(3 + i, steps_.per_rotation));
        };
        poses.push_back(
            {body,
             asleep,
             {{along(0), along(1), along(2)}, {about(0), about(1), about(2), about(3)}}});
    }
    return poses;
}

}  // namespace fulcrum::storage
