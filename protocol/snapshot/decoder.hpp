// Reads `packed` bytes through any decoder, so that the trainer can count symbols as they go by.
#pragma once

#include <vector>

#include <fulcrum/protocol/snapshot/packed.hpp>

#include "protocol/snapshot/syntax.hpp"

namespace fulcrum::snapshot {

template <class Coder>
class PackedReader {
public:
    PackedReader(const PackedSettings& settings, Coder& coder, const FindHistory& find)
        : settings_(settings), coder_(coder), find_(find) {}

    DecodeStatus read(std::uint32_t tick, std::vector<BodySample>& out) {
        syntax_.begin(0);
        while (syntax_.index(0)) {
            const Form form = syntax_.form({});
            if (coder_.failed() || context_.index > max_body_index || !valid(form.timing)) {
                return DecodeStatus::malformed;
            }
            Sample sample{.tick = before(tick, form.timing.behind), .asleep = form.asleep};
            Reference from{&context_.pose};
            if (form.baselines == Baselines::none) {
                sample.teleports = syntax_.teleports(0);
            } else if (!find_baselines(form, sample, from)) {
                return DecodeStatus::missing_baseline;
            }
            syntax_.pose(settings_, from, {}, [](auto&...) { return Mode{}; });
            sample.pose = context_.pose;
            if (!valid(sample.pose.rotation)) return DecodeStatus::malformed;
            out.push_back({context_.index, sample});
        }
        return coder_.at_end() && !coder_.failed() ? DecodeStatus::ok : DecodeStatus::malformed;
    }

private:
    static std::uint32_t before(std::uint32_t tick, std::int32_t distance) {
        return tick - static_cast<std::uint32_t>(distance);
    }
    static bool within_window(std::int32_t distance) {
        return distance >= 1 && distance < baseline_window;
    }
    static bool valid(const Timing& timing) {
        return timing.behind >= 0 && timing.behind <= 255 && within_window(timing.age) &&
               within_window(timing.gap);
    }
    [[nodiscard]] bool valid(const QuantisedRotation& rotation) const {
        const std::int32_t limit = rotation_limit(settings_.rotation_bits);
        return std::all_of(rotation.smallest.begin(), rotation.smallest.end(),
                           [&](std::int32_t value) { return value >= -limit && value <= limit; });
    }

    bool find_baselines(const Form& form, Sample& sample, Reference& from) {
        const History* history = find_(context_.index);
        if (history == nullptr) return false;
        const Sample* newer = history->at(before(sample.tick, form.timing.age));
        if (newer == nullptr) return false;
        sample.teleports = newer->teleports;
        from.base = &newer->pose;
        if (form.baselines == Baselines::one) return true;

        const std::int32_t gap = gap_of(form.baselines, form.timing);
        const Sample* older = history->at(before(newer->tick, gap));
        if (older == nullptr) return false;
        from.older = &older->pose;
        from.spacing = {ticks_after(sample.tick, newer->tick),
                        ticks_after(newer->tick, older->tick)};
        return within_window(from.spacing.ahead) && within_window(from.spacing.between);
    }

    const PackedSettings& settings_;
    Coder& coder_;
    const FindHistory& find_;
    Context context_;
    Syntax<Coder> syntax_{coder_, context_};
};

}  // namespace fulcrum::snapshot
