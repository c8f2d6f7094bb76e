#pragma once

#include <array>
#include <bit>
#include <vector>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#define FULCRUM_TREE_SSE
#endif

#include "physics/broad_phase/bounds.hpp"
#include "physics/solver/records.hpp"

namespace fulcrum::physics {

/// A bounding-volume tree with four children to a node, whose boxes are tested side by side.
///
/// A box that moves only stretches the nodes above it. Once enough has moved, those nodes alone
/// are built again, round the subtrees that stayed still, so the cost follows what moves.
/// The order in which a search finds things depends on that history; callers must not.
class BoxTree {
public:
    /// `item` is a small number, such as a body's index.
    void insert(Index item, const Aabb& box);
    void remove(Index item);
    void move(Index item, const Aabb& box);
    void prefetch_for_move(Index item) const {
        if ((places_[item] & loose_bit) == 0) prefetch_to_write(nodes_[places_[item] / 4]);
    }
    /// Makes searches quick again after changes. They are right at any time.
    void tidy();

    /// Calls `found(item)` for each box that overlaps `box`.
    template <class Found>
    void search(const Aabb& box, const Found& found) const {
        walk([&](const Node& node) { return node.overlaps(box); }, found);
    }

    /// Calls `found(item)` for each box that `box` meets as it moves by `fraction * travel`.
    /// `found` may lower `fraction`.
    template <class Found>
    void search_along(const Aabb& box, Vec3 travel, const float& fraction,
                      const Found& found) const {
        const auto rate = [](float t) { return std::abs(t) > 1e-8f ? 1 / t : 1e8f; };
        const Vec3 inverse{rate(travel.x), rate(travel.y), rate(travel.z)};
        walk([&](const Node& node) { return node.crossed(box, inverse, fraction); }, found);
    }

private:
    static constexpr Index leaf_bit = 0x80000000, loose_bit = 0x80000000;
    using Row = std::array<float, 4>;

    struct alignas(64) Node {
        std::array<Row, 3> min, max;
        std::array<Index, 4> children{none, none, none, none};  ///< A node, or `leaf_bit | item`.
        Index place = none;                                     ///< 4 x its parent + its slot there
        bool worn = false;  ///< Something beneath it has changed since it was built.

        Node();
        void set_box(Index slot, const Aabb& box);
        [[nodiscard]] Aabb box(Index slot) const;
        [[nodiscard]] Aabb whole() const;
        // These two give a bit for each slot.
        [[nodiscard]] unsigned overlaps(const Aabb& box) const;
        [[nodiscard]] unsigned crossed(const Aabb& box, Vec3 inverse_travel, float fraction) const;
    };

    struct Entry {
        Aabb box;
        Index child;
    };

    template <class Test, class Found>
    void walk(const Test& test, const Found& found) const {
        if (root_ != none) descend(root_, test, found);
        for (const Node& node : loose_) {
            for (unsigned hits = test(node); hits != 0; hits &= hits - 1) {
                const Index child = node.children[std::countr_zero(hits)];
                if (child != none) found(child & ~leaf_bit);
            }
        }
    }

    template <class Test, class Found>
    void descend(Index top, const Test& test, const Found& found) const {
        std::array<Index, 64> stack;
        stack[0] = top;
        for (std::size_t size = 1; size > 0;) {
            const Node& node = nodes_[stack[--size]];
            for (unsigned hits = test(node); hits != 0; hits &= hits - 1) {
                const Index child = node.children[std::countr_zero(hits)];
                if ((child & leaf_bit) != 0) {
                    if (child != none) found(child & ~leaf_bit);
                } else if (size < stack.size()) {
                    prefetch_record(nodes_[child]);
                    stack[size++] = child;
                } else {
                    descend(child, test, found);
                }
            }
        }
    }

    Index new_node();
    void attach(Index node, Index slot, const Entry& entry);
    void stretch(Index node, const Aabb& box);
    void hang(const Entry& leaf);
    void dismantle(Index node, bool all);
    Entry build(Entry* begin, Entry* end);

    std::vector<Node> nodes_;
    std::vector<Index> free_nodes_;
    Index root_ = none;
    /// New items wait here until `tidy`, so that a whole level can be built in one go.
    std::vector<Node> loose_;
    Index loose_count_ = 0;
    std::vector<Index> places_;  ///< By item: 4 x node + slot, with `loose_bit` if it is loose.
    Index size_ = 0, worn_nodes_ = 0, changes_ = 0;
    std::vector<Entry> entries_;  ///< Empty between calls.
};

inline unsigned BoxTree::Node::overlaps(const Aabb& box) const {
#if defined(FULCRUM_TREE_SSE)
    const auto axis = [&](int i, float low, float high) {
        return _mm_and_ps(_mm_cmple_ps(_mm_load_ps(min[i].data()), _mm_set1_ps(high)),
                          _mm_cmpge_ps(_mm_load_ps(max[i].data()), _mm_set1_ps(low)));
    };
    const __m128 xy = _mm_and_ps(axis(0, box.min.x, box.max.x), axis(1, box.min.y, box.max.y));
    return static_cast<unsigned>(_mm_movemask_ps(_mm_and_ps(xy, axis(2, box.min.z, box.max.z))));
#else
    unsigned hits = 0;
    for (unsigned slot = 0; slot < 4; ++slot) {
        unsigned hit = 1;
        for (int i = 0; i < 3; ++i) {
            hit &= unsigned{min[i][slot] <= box.max[i]} & unsigned{max[i][slot] >= box.min[i]};
        }
        hits |= hit << slot;
    }
    return hits;
#endif
}

}  // namespace fulcrum::physics
