// A bounding-volume tree that is built once, with four children to a node, and its two searches.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "physics/shapes/bounds.hpp"

namespace fulcrum::inline geometry {

/// Loops over these compile to single vector instructions.
using Four = std::array<float, 4>;

/// A leaf's code is this bit, its first item times 4, and its count less 1.
inline constexpr std::uint32_t leaf_bit = 1U << 31;

constexpr bool is_leaf(std::uint32_t child) {
    return child >= leaf_bit;
}

struct TreeNode {
    alignas(16) Four min_x, min_y, min_z, max_x, max_y, max_z;
    /// A node's index, a leaf's code, or 0 for none.
    std::array<std::uint32_t, 4> children;
};

/// The children that a search has yet to enter. The builder bounds the depth to fit.
struct TreeStack {
    std::array<std::uint32_t, 128> entries;
    std::size_t size = 0;
};

class FixedTree {
public:
    static constexpr std::size_t max_items = 1U << 28;

    /// Leaves hold up to `leaf_size` items, at most 4. Fills `order` with the index in `boxes` of
    /// each item in the tree's order. Boxes that come in that order are left in it.
    static FixedTree build(std::span<const Aabb> boxes, std::uint32_t leaf_size,
                           std::vector<std::uint32_t>& order);

    [[nodiscard]] const Aabb& bounds() const { return bounds_; }

    /// Calls `visit` with the place in the tree's order of each item in a leaf that `probe` meets.
    template <class Probe, class Visit>
    void search(Probe& probe, Visit&& visit) const {
        TreeStack stack;
        stack.entries[stack.size++] = 0;
        if constexpr (Probe::wants_nearest_first) {
            while (stack.size > 0) {
                const std::uint32_t entry = stack.entries[--stack.size];
                if (is_leaf(entry)) {
                    visit_leaf(entry, visit);
                } else {
                    probe.select(nodes_[entry], stack);
                }
            }
        } else {
            // Setting the leaves aside for later leaves the descent without a branch to guess.
            TreeStack leaves;
            while (stack.size > 0) {
                while (stack.size > 0 && leaves.size + 4 <= leaves.entries.size()) {
                    probe.select(nodes_[stack.entries[--stack.size]], stack, leaves);
                }
                for (std::size_t i = 0; i < leaves.size; ++i) visit_leaf(leaves.entries[i], visit);
                leaves.size = 0;
            }
        }
    }

private:
    class Builder;

    template <class Visit>
    static void visit_leaf(std::uint32_t code, Visit& visit) {
        const std::uint32_t first = (code & ~leaf_bit) >> 2, last = first + (code & 3);
        for (std::uint32_t item = first; item <= last; ++item) visit(item);
    }

    std::vector<TreeNode> nodes_;
    Aabb bounds_;
};

/// Finds what overlaps a box, and measures how far away everything else is.
class BoxProbe {
public:
    static constexpr bool wants_nearest_first = false;

    explicit BoxProbe(const Aabb& box) : box_(box) {}

    [[nodiscard]] const Aabb& bounds() const { return box_; }
    /// m; nothing that was passed over is nearer to the box than this.
    [[nodiscard]] float clearance() const {
        return lesser(lesser(nearest_[0], nearest_[1]), lesser(nearest_[2], nearest_[3]));
    }
    /// Says that things outside `bounds()` were passed over unmeasured.
    void note_skipped() { nearest_[0] = 0; }

    bool meets(const Aabb& other) {
        const float gap = gap_between(box_, other);
        if (gap <= 0) return true;
        nearest_[0] = lesser(nearest_[0], gap);
        return false;
    }

    void select(const TreeNode& node, TreeStack& nodes, TreeStack& leaves) {
        const Aabb box = box_;
        Four gaps, nearest = nearest_;
        for (std::size_t i = 0; i < 4; ++i) {
            const float x = greater(node.min_x[i] - box.max.x, box.min.x - node.max_x[i]);
            const float y = greater(node.min_y[i] - box.max.y, box.min.y - node.max_y[i]);
            const float z = greater(node.min_z[i] - box.max.z, box.min.z - node.max_z[i]);
            gaps[i] = greater(greater(x, y), z);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            const float nearer = lesser(nearest[i], gaps[i]);
            nearest[i] = gaps[i] > 0 ? nearer : nearest[i];
        }
        nearest_ = nearest;
        std::array<std::uint32_t, 4> met;
        for (std::size_t i = 0; i < 4; ++i) met[i] = node.children[i] & (gaps[i] <= 0 ? ~0U : 0);
        std::size_t node_count = nodes.size, leaf_count = leaves.size;
        const auto take = [&](std::uint32_t child) {
            nodes.entries[node_count] = leaves.entries[leaf_count] = child;
            node_count += static_cast<std::size_t>(static_cast<std::int32_t>(child) > 0);
            leaf_count += static_cast<std::size_t>(is_leaf(child));
        };
        take(met[0]);
        take(met[1]);
        take(met[2]);
        take(met[3]);
        nodes.size = node_count;
        leaves.size = leaf_count;
    }

private:
    Aabb box_;
    Four nearest_{far_away, far_away, far_away, far_away};
};

/// Finds what a moving box passes through, nearest first.
class PathProbe {
public:
    static constexpr bool wants_nearest_first = true;

    /// `limit` is the fraction of `translation` to search. The caller lowers it as it finds hits.
    PathProbe(const Aabb& box, Vec3 translation, const float& limit)
        : box_(inflated(box, rounding(box, translation))),
          translation_(translation),
          rate_{reciprocal(translation.x), reciprocal(translation.y), reciprocal(translation.z)},
          limit_(&limit) {}

    [[nodiscard]] Aabb bounds() const { return swept(box_, translation_ * *limit_); }
    void note_skipped() const {}
    [[nodiscard]] bool meets(const Aabb& other) const { return entry(other) <= *limit_; }

    void select(const TreeNode& node, TreeStack& stack) const {
        Four entries;
        for (std::size_t i = 0; i < 4; ++i) {
            entries[i] = entry({{node.min_x[i], node.min_y[i], node.min_z[i]},
                                {node.max_x[i], node.max_y[i], node.max_z[i]}});
        }
        // An insertion sort leaves the nearest on top.
        Four sorted{};
        std::size_t count = 0;
        for (std::size_t i = 0; i < 4; ++i) {
            if (node.children[i] == 0 || entries[i] > *limit_) continue;
            std::size_t place = count++;
            for (; place > 0 && sorted[place - 1] <= entries[i]; --place) {
                sorted[place] = sorted[place - 1];
                stack.entries[stack.size + place] = stack.entries[stack.size + place - 1];
            }
            sorted[place] = entries[i];
            stack.entries[stack.size + place] = node.children[i];
        }
        stack.size += count;
    }

private:
    static float reciprocal(float step) { return std::abs(step) > 1e-20f ? 1 / step : 1e20f; }
    static float rounding(const Aabb& box, Vec3 translation) {
        return 1e-6f * (1 + rough_length(box.min) + rough_length(translation));
    }

    /// The fraction at which the box first meets `other`; `far_away` if it never does.
    [[nodiscard]] float entry(const Aabb& other) const {
        const Vec3 low = scale(other.min - box_.max, rate_);
        const Vec3 high = scale(other.max - box_.min, rate_);
        const float enter = greater(greatest(lesser(low, high)), 0);
        return enter <= least(greater(low, high)) ? enter : far_away;
    }

    Aabb box_;
    Vec3 translation_, rate_;
    const float* limit_;
};

}  // namespace fulcrum::inline geometry
