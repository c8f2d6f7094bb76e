// Reads `packed` bytes through any decoder, so that the trainer can count symbols as they go by.
#pragma once

#include <vector>

#include <fulcrum/protocol/snapshot/framing.hpp>
#include <fulcrum/protocol/snapshot/packed.hpp>
#include "protocol/snapshot/syntax.hpp"

namespace fulcrum::snapshot {

template <class Coder>
class PackedReader {
public:
    PackedReader(const PackedSettings& settings, Coder& coder, const FindHistory& find)
        : settings_(settings), coder_(coder), find_(find) {}

    DecodeStatus read(std::uint32_t tick, std::vector<BodySample>& out) {
        tick_ = tick;
        age_ = coder_.bits(age_bits, 0);
        StepContext steps;
        std::uint32_t index = max_body_index;
        while (age_ != 0 && !coder_.failed()) {
            const std::uint32_t symbol = coder_.outer_symbol(odds_after(steps));
            if (symbol < first_step_symbol) coder_.renormalise();
            if (symbol == end_symbol) {
                if (coder_.at_end() && !coder_.failed()) return DecodeStatus::ok;
                break;
            }
            if (symbol == skip_symbol) {
                skipped_ |= std::uint64_t{1} << coder_.bits(age_bits, 0);
                continue;
            }
            const std::uint32_t length = symbol - first_step_symbol;
            index = (index + (1u << length) + coder_.bits(length, 0)) & max_body_index;
            steps.advance(length);
            const DecodeStatus status = read_body(out.emplace_back(BodySample{index}));
            if (status != DecodeStatus::ok) return status;
        }
        return DecodeStatus::malformed;
    }

private:
    DecodeStatus read_body(BodySample& body) {
        static constexpr QuantisedPose origin{};
        coder_.begin_body();
        BodySyntax syntax(coder_);
        const Form form = syntax.form({});
        if (coder_.failed()) return DecodeStatus::malformed;
        body.behind = form.behind;
        body.sample = {.tick = tick_, .asleep = form.asleep};
        Reference from{&origin};
        if (form.baselines == Baselines::none) {
            body.sample.teleports = syntax.teleports(0);
        } else if (!find_baselines(form.baselines, body, from)) {
            return DecodeStatus::missing_baseline;
        }
        body.sample.pose = syntax.pose(settings_, from, {}, [](auto&...) { return Mode{}; });
        coder_.end_body();
        return valid(body.sample.pose.rotation) ? DecodeStatus::ok : DecodeStatus::malformed;
    }

    [[nodiscard]] bool valid(const QuantisedRotation& rotation) const {
        const std::int32_t limit = rotation_limit(settings_.rotation_bits);
        return std::all_of(rotation.smallest.begin(), rotation.smallest.end(),
                           [&](std::int32_t value) { return value >= -limit && value <= limit; });
    }

    /// The newest sample at or before `bound` that is not to be passed over, or null.
    [[nodiscard]] const Sample* held_at(const History& history, std::uint32_t bound) const {
        const Sample* sample = history.at(bound);
        while (sample != nullptr && tick_ - sample->tick < baseline_window &&
               (skipped_ >> (tick_ - sample->tick) & 1) != 0) {
            sample = history.at(sample->tick - 1);
        }
        return sample;
    }

    bool find_baselines(Baselines baselines, BodySample& body, Reference& from) const {
        const History* history = find_(body.index);
        const Sample* newer = history != nullptr ? held_at(*history, tick_ - age_) : nullptr;
        if (newer == nullptr) return false;
        body.sample.teleports = newer->teleports;
        from.base = &newer->pose;
        if (baselines == Baselines::one) return true;

        std::uint32_t gap = baselines == Baselines::adjacent ? 1 : usual_gap(age_);
        if (baselines == Baselines::wide) gap *= wide_gap_factor;
        const Sample* older = held_at(*history, newer->tick - gap);
        if (older == nullptr) return false;
        from.older = &older->pose;
        from.spacing = {ticks_after(tick_, newer->tick), ticks_after(newer->tick, older->tick)};
        const auto within_window = [](std::int32_t ticks) {
            return ticks >= 1 && ticks < baseline_window;
        };
        return within_window(from.spacing.ahead) && within_window(from.spacing.between);
    }

    const PackedSettings& settings_;
    Coder& coder_;
    const FindHistory& find_;
    std::uint32_t tick_ = 0;
    std::uint32_t age_ = 0;
    std::uint64_t skipped_ = 0;  ///< By age.
};

}  // namespace fulcrum::snapshot
