// What must hold of a run, though its outcome is not known.
#pragma once

#include <span>
#include <string_view>

#include "run.hpp"

namespace fulcrum::search {

struct Reading {
    double value = 0, limit = 1;
    const char* what = "";  ///< The unit, and what was measured.
    int tick = 0;
    int index = -1;  ///< Of the body or joint that `what` ends by naming, if it does.

    /// Also true of a value that is not a number.
    [[nodiscard]] bool fails() const { return !(value <= limit); }
    /// Keeps whichever is further over its limit, or nearer to it.
    void keep_worse(const Reading& other) {
        if (std::isnan(value)) return;
        if (*what == 0 || !(other.value / other.limit <= value / limit)) *this = other;
    }
};

/// The worst reading of a run. It is empty where the law does not apply.
using Verdict = std::optional<Reading>;

/// A scene that must have the same outcome as the one that it was made from.
struct Twin {
    Scene scene;
    Pose moved_by{};
    std::vector<int> order;  ///< Each body's place in the original; empty if that is its own.
};

struct Law {
    std::string_view name;
    /// Whether it holds only by the scene's `Promises`.
    bool needs_promise = false;
    /// A law has one of these two.
    Verdict (*check)(const Scene&, const Run&) = nullptr;
    Twin (*twin)(const Scene&) = nullptr;
};

std::span<const Law> laws();
/// `run` is that of `scene`.
Verdict judge(const Law& law, const Scene& scene, const Run& run);

Twin turned_twin(const Scene& scene);
Twin moved_twin(const Scene& scene);
Twin reordered_twin(const Scene& scene);
Twin rescaled_twin(const Scene& scene);
Twin finely_stepped_twin(const Scene& scene);
/// Runs the twin for as long as the scene is repeatable.
Verdict compare(const Scene& scene, const Run& run, Twin twin);

}  // namespace fulcrum::search
