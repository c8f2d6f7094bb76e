#include "physics/shapes/fixed_tree.hpp"

#include <algorithm>

namespace fulcrum::inline geometry {

namespace {

constexpr std::size_t bin_count = 8;
/// Below this level ranges are simply halved, which bounds the depth that a search must hold.
constexpr int deepest_careful_level = 14;

struct Item {
    Aabb box;
    std::uint32_t index = 0;
};

struct Range {
    std::uint32_t begin = 0, end = 0;
    Aabb box;

    [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

struct Bin {
    Aabb box = empty_box;
    std::uint32_t count = 0;

    friend Bin operator+(const Bin& a, const Bin& b) {
        return {joined(a.box, b.box), a.count + b.count};
    }
    /// By the surface area heuristic: the chance of a visit times the work that it brings.
    [[nodiscard]] float cost() const {
        const Vec3 size = box.max - box.min;
        return (size.x * size.y + size.y * size.z + size.z * size.x) * static_cast<float>(count);
    }
};

}  // namespace

class FixedTree::Builder {
public:
    Builder(std::span<const Aabb> boxes, std::uint32_t leaf_size)
        : spare_(boxes.size()), leaf_size_(leaf_size) {
        items_.reserve(boxes.size());
        for (const Aabb& box : boxes) {
            items_.push_back({box, static_cast<std::uint32_t>(items_.size())});
        }
    }

    FixedTree finish(std::vector<std::uint32_t>& order) {
        const Range all = measure(0, static_cast<std::uint32_t>(items_.size()));
        tree_.bounds_ = all.box;
        add_node(all, 0);
        tree_.nodes_.shrink_to_fit();
        order.clear();
        order.reserve(items_.size());
        for (const Item& item : items_) order.push_back(item.index);
        return std::move(tree_);
    }

private:
    [[nodiscard]] Range measure(std::uint32_t begin, std::uint32_t end) const {
        Aabb box = empty_box;
        for (std::uint32_t i = begin; i < end; ++i) box = joined(box, items_[i].box);
        return {begin, end, box};
    }

    [[nodiscard]] std::array<Range, 2> halve(const Range& range) const {
        const std::uint32_t middle = range.begin + range.size() / 2;
        return {measure(range.begin, middle), measure(middle, range.end)};
    }

    /// Splits at the cheapest of a few planes across the longest spread of the centres.
    std::array<Range, 2> split(const Range& range) {
        const std::span<Item> items(items_.data() + range.begin, range.size());
        Aabb centres = empty_box;  // Doubled, as is every centre here.
        for (const Item& item : items) centres = joined(centres, item.box.min + item.box.max);
        const int axis = greatest_axis(centres.max - centres.min);
        const float start = centres.min[axis], spread = centres.max[axis] - start;
        if (spread < 1e-20f) return halve(range);

        const float bins_per_metre = (bin_count - 0.01f) / spread;
        const auto bin_of = [&](const Item& item) {
            const float centre = item.box.min[axis] + item.box.max[axis];
            return static_cast<std::uint32_t>((centre - start) * bins_per_metre);
        };
        std::array<Bin, bin_count> bins, from;
        for (const Item& item : items) {
            Bin& bin = bins[bin_of(item)];
            bin = bin + Bin{item.box, 1};
        }
        from.back() = bins.back();
        for (std::size_t i = bin_count - 1; i-- > 1;) from[i] = bins[i] + from[i + 1];

        // The first and the last bin are never empty, so neither side of a cut is.
        std::size_t cut = 1;
        Bin below = bins[0], left = below;
        for (std::size_t i = 2; i < bin_count; ++i) {
            below = below + bins[i - 1];
            if (below.cost() + from[i].cost() < left.cost() + from[cut].cost()) {
                cut = i;
                left = below;
            }
        }

        // The partition is stable, so a shape that is stored and made again is the same shape.
        std::array<std::uint32_t, 2> next{0, left.count};
        for (const Item& item : items) spare_[next[bin_of(item) < cut ? 0 : 1]++] = item;
        std::copy_n(spare_.begin(), items.size(), items.begin());
        const std::uint32_t middle = range.begin + left.count;
        return {Range{range.begin, middle, left.box}, Range{middle, range.end, from[cut].box}};
    }

    // NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
    std::uint32_t add_node(const Range& range, int level) {
        std::array<Range, 4> parts{range};
        std::size_t count = 1;
        for (; count < parts.size(); ++count) {
            std::size_t largest = 0;
            for (std::size_t i = 1; i < count; ++i) {
                if (parts[i].size() > parts[largest].size()) largest = i;
            }
            if (parts[largest].size() <= leaf_size_) break;
            const auto [left, right] =
                level > deepest_careful_level ? halve(parts[largest]) : split(parts[largest]);
            parts[largest] = left;
            parts[count] = right;
        }

        const auto index = static_cast<std::uint32_t>(tree_.nodes_.size());
        tree_.nodes_.emplace_back();
        TreeNode node{};
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Range& part = parts[i];
            const Aabb& box = i < count ? part.box : empty_box;
            node.min_x[i] = box.min.x;
            node.min_y[i] = box.min.y;
            node.min_z[i] = box.min.z;
            node.max_x[i] = box.max.x;
            node.max_y[i] = box.max.y;
            node.max_z[i] = box.max.z;
            if (part.size() > leaf_size_) {
                node.children[i] = add_node(part, level + 1);
            } else if (part.size() > 0) {
                node.children[i] = leaf_bit | part.begin << 2 | (part.size() - 1);
            }
        }
        tree_.nodes_[index] = node;
        return index;
    }

    std::vector<Item> items_, spare_;
    std::uint32_t leaf_size_;
    FixedTree tree_;
};

FixedTree FixedTree::build(std::span<const Aabb> boxes, std::uint32_t leaf_size,
                           std::vector<std::uint32_t>& order) {
    return Builder(boxes, leaf_size).finish(order);
}

}  // namespace fulcrum::inline geometry
