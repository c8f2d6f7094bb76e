#include "physics/broad_phase/box_tree.hpp"

namespace fulcrum::physics {
namespace {

float girth(const Aabb& box) {
    return bounds::taxicab(box.max - box.min);
}

/// Splits at the middle of the longest spread of the centres. Neither half is empty.
template <class Entry>
Entry* split(Entry* begin, Entry* end) {
    Aabb spread = bounds::empty;
    for (const Entry* entry = begin; entry != end; ++entry) {
        const Vec3 doubled_centre = entry->box.min + entry->box.max;
        spread = bounds::joined(spread, {doubled_centre, doubled_centre});
    }
    const Vec3 size = spread.max - spread.min;
    const auto along = [&](float Vec3::* axis) {
        const float middle = (spread.min.*axis + spread.max.*axis) / 2;
        // No branch on the comparison, which would go either way at random.
        Entry* low_end = begin;
        for (Entry* entry = begin; entry != end; ++entry) {
            const bool low = entry->box.min.*axis + entry->box.max.*axis < middle;
            std::swap(*entry, *low_end);
            low_end += low ? 1 : 0;
        }
        return low_end == begin || low_end == end ? begin + (end - begin) / 2 : low_end;
    };
    return along(size.x >= size.y && size.x >= size.z ? &Vec3::x
                 : size.y >= size.z                   ? &Vec3::y
                                                      : &Vec3::z);
}

}  // namespace

BoxTree::Node::Node() {
    for (Row& row : min) row.fill(bounds::far_away);
    for (Row& row : max) row.fill(-bounds::far_away);
}

void BoxTree::Node::set_box(Index slot, const Aabb& box) {
    min[0][slot] = box.min.x, min[1][slot] = box.min.y, min[2][slot] = box.min.z;
    max[0][slot] = box.max.x, max[1][slot] = box.max.y, max[2][slot] = box.max.z;
}

Aabb BoxTree::Node::box(Index slot) const {
    return {{min[0][slot], min[1][slot], min[2][slot]}, {max[0][slot], max[1][slot], max[2][slot]}};
}

Aabb BoxTree::Node::whole() const {
    return bounds::joined(bounds::joined(box(0), box(1)), bounds::joined(box(2), box(3)));
}

unsigned BoxTree::Node::crossed(const Aabb& box, Vec3 inverse_travel, float fraction) const {
    // The slab test, widened a little so that rounding never loses a hit.
    Row enter{}, leave{fraction, fraction, fraction, fraction};
    for (int i = 0; i < 3; ++i) {
        for (unsigned slot = 0; slot < 4; ++slot) {
            const float low = (min[i][slot] - box.max[i]) * inverse_travel[i];
            const float high = (max[i][slot] - box.min[i]) * inverse_travel[i];
            enter[slot] = std::max(enter[slot], std::min(low, high));
            leave[slot] = std::min(leave[slot], std::max(low, high));
        }
    }
    unsigned hits = 0;
    for (unsigned slot = 0; slot < 4; ++slot) {
        hits |= (enter[slot] <= leave[slot] * 1.00001f ? 1U : 0U) << slot;
    }
    return hits;
}

void BoxTree::insert(Index item, const Aabb& box) {
    if (item >= places_.size()) places_.resize(item + 1, none);
    if (loose_count_ % 4 == 0) loose_.emplace_back();
    loose_.back().children[loose_count_ % 4] = leaf_bit | item;
    loose_.back().set_box(loose_count_ % 4, box);
    places_[item] = loose_bit | loose_count_++;
    ++size_;
}

void BoxTree::remove(Index item) {
    move(item, bounds::empty);
    const Index place = places_[item] & ~loose_bit;
    (place == places_[item] ? nodes_ : loose_)[place / 4].children[place % 4] = none;
    places_[item] = none;
    --size_;
}

void BoxTree::move(Index item, const Aabb& box) {
    const Index place = places_[item] & ~loose_bit;
    if (place != places_[item]) return loose_[place / 4].set_box(place % 4, box);
    Node& node = nodes_[place / 4];
    // A jump stretches the nodes above far more than a step does, so it counts for more.
    const bool jumped = box.min.x <= box.max.x && !bounds::overlap(node.box(place % 4), box);
    changes_ += jumped ? 8 : 1;
    node.set_box(place % 4, box);
    stretch(place / 4, box);
}

void BoxTree::stretch(Index node, const Aabb& box) {
    for (Node* at = &nodes_[node];;) {
        worn_nodes_ += at->worn ? 0 : 1;
        at->worn = true;
        if (at->place == none) return;
        Node& parent = nodes_[at->place / 4];
        const Aabb held = parent.box(at->place % 4);
        if (parent.worn && bounds::room(held, box) >= 0) return;
        parent.set_box(at->place % 4, bounds::joined(held, box));
        at = &parent;
    }
}

Index BoxTree::new_node() {
    if (free_nodes_.empty()) {
        nodes_.emplace_back();
        return static_cast<Index>(nodes_.size() - 1);
    }
    const Index node = free_nodes_.back();
    free_nodes_.pop_back();
    nodes_[node] = {};
    return node;
}

void BoxTree::attach(Index node, Index slot, const Entry& entry) {
    nodes_[node].children[slot] = entry.child;
    nodes_[node].set_box(slot, entry.box);
    const bool leaf = (entry.child & leaf_bit) != 0;
    (leaf ? places_[entry.child & ~leaf_bit] : nodes_[entry.child].place) = 4 * node + slot;
}

/// Goes down by the child that would grow least, and takes a free slot beside the leaf it reaches.
void BoxTree::hang(const Entry& leaf) {
    Index node = root_;
    for (;;) {
        Index best = 0, vacant = none;
        float least_growth = bounds::far_away;
        for (Index slot = 0; slot < 4; ++slot) {
            if (nodes_[node].children[slot] == none) {
                vacant = slot;
                continue;
            }
            const Aabb box = nodes_[node].box(slot);
            const float growth = girth(bounds::joined(box, leaf.box)) - 0.9f * girth(box);
            if (growth < least_growth) least_growth = growth, best = slot;
        }
        const Entry neighbour{nodes_[node].box(best), nodes_[node].children[best]};
        if ((neighbour.child & leaf_bit) == 0) {
            node = neighbour.child;
            continue;
        }
        if (vacant == none) {
            const Index fork = new_node();
            attach(fork, 0, neighbour);
            attach(node, best, {neighbour.box, fork});
            node = fork, vacant = 1;
        }
        attach(node, vacant, leaf);
        changes_ += 4;
        return stretch(node, leaf.box);
    }
}

/// Frees the worn nodes, or all of them, and lists what hung from them.
void BoxTree::dismantle(Index node, bool all) {
    for (Index slot = 0; slot < 4; ++slot) {
        const Index child = nodes_[node].children[slot];
        if (child == none) continue;
        if ((child & leaf_bit) == 0 && (all || nodes_[child].worn)) {
            dismantle(child, all);
        } else {
            entries_.push_back({nodes_[node].box(slot), child});
        }
    }
    free_nodes_.push_back(node);
}

BoxTree::Entry BoxTree::build(Entry* begin, Entry* end) {
    // The largest run is halved until there are four, or each is small enough for one node.
    std::array<Entry*, 5> cuts{begin, end};
    Index runs = 1;
    if (end - begin <= 4) {
        for (runs = 0; begin + runs != end; ++runs) cuts[runs + 1] = begin + runs + 1;
    } else {
        for (; runs < 4; ++runs) {
            Index largest = 0;
            for (Index run = 1; run < runs; ++run) {
                if (cuts[run + 1] - cuts[run] > cuts[largest + 1] - cuts[largest]) largest = run;
            }
            if (cuts[largest + 1] - cuts[largest] <= 4) break;
            for (Index run = runs; run > largest; --run) cuts[run + 1] = cuts[run];
            cuts[largest + 1] = split(cuts[largest], cuts[largest + 2]);
        }
    }
    const Index node = new_node();
    for (Index run = 0; run < runs; ++run) {
        const bool single = cuts[run + 1] - cuts[run] == 1;
        attach(node, run, single ? *cuts[run] : build(cuts[run], cuts[run + 1]));
    }
    return {nodes_[node].whole(), node};
}

void BoxTree::tidy() {
    const bool afresh = loose_count_ > 0 && (root_ == none || 4 * loose_count_ > size_);
    for (const Node& node : loose_) {
        for (Index slot = 0; slot < 4; ++slot) {
            const Entry leaf{node.box(slot), node.children[slot]};
            if (leaf.child != none) afresh ? entries_.push_back(leaf) : hang(leaf);
        }
    }
    loose_.clear();
    loose_count_ = 0;

    // A node holds about three leaves, so this is when those that move have each moved twice.
    if (!afresh && changes_ <= 6 * worn_nodes_) return;
    if (root_ != none) dismantle(root_, afresh);
    root_ =
        entries_.empty() ? none : build(entries_.data(), entries_.data() + entries_.size()).child;
    entries_.clear();
    worn_nodes_ = changes_ = 0;
}

}  // namespace fulcrum::physics
