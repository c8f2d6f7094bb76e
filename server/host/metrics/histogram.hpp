#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

namespace fulcrum::host {

using Counter = std::atomic<std::uint64_t>;

/// Counts values by the first bound that they do not pass. Any thread may use it, and none waits.
class Histogram {
public:
    /// `bounds` rise, and must outlive it.
    explicit Histogram(std::span<const double> bounds)
        : bounds_(bounds), counts_(bounds.size() + 1) {}

    void observe(double value) {
        const auto bound = std::ranges::lower_bound(bounds_, value);
        ++counts_[static_cast<std::size_t>(bound - bounds_.begin())];
        sum_ += value;
    }

    [[nodiscard]] std::span<const double> bounds() const { return bounds_; }
    /// One for each bound, and a last for what passed them all.
    [[nodiscard]] std::span<const Counter> counts() const { return counts_; }
    [[nodiscard]] double sum() const { return sum_; }

private:
    std::span<const double> bounds_;
    std::vector<Counter> counts_;
    std::atomic<double> sum_{0.0};
};

}  // namespace fulcrum::host
