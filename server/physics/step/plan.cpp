// A counting sort of the constraints by group, colour and kind.
#include <utility>

#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// About what a core's second-level cache holds, in bodies and contacts.
constexpr Index group_capacity = 1024;
constexpr Index joint_weight = 4;

/// A contact or a joint. A side is `none` if the static row can stand in for it.
struct Edge {
    ConstraintKind kind;
    std::uint8_t colour;
    bool own_a, own_b;  ///< Whether each is dynamic.
    Index record, a, b;
};

class Planner {
public:
    explicit Planner(const Step& step)
        : step_(step),
          state_(step.state),
          plan_(step.scratch.plan),
          width_(step.kernels.width),
          parts_(step.parts_for(state_.links.size() + plan_.joints.size())) {}

    void run() {
        plan_.seats.resize(state_.bodies.size());
        if (plan_.parts.size() < parts_) plan_.parts.resize(parts_);
        pack_islands();
        colour_joints();
        count_edges();
        lay_out_rows();
        lay_out_slots();
        for_each_edge([&](const Edge& edge, bool, Plan::Part& part) {
            if (edge.colour == colour_count) return;
            const Index group = group_of(edge);
            plan_.slots[edge.kind][part.buckets[group][edge.kind][edge.colour]++] = {
                edge.record, row_of(group, edge.a, edge.own_a), row_of(group, edge.b, edge.own_b)};
        });
        plan_.graph_version = step_.tiered ? Plan{}.graph_version : state_.graph_version;
        plan_.width = width_;
    }

private:
    [[nodiscard]] Index padded(Index count) const { return (count + width_ - 1) / width_ * width_; }

    [[nodiscard]] Index group_of(const Edge& edge) const {
        return plan_.seats[edge.own_a ? edge.a : edge.b].group;
    }

    [[nodiscard]] Index row_of(Index group, Index body, bool own) const {
        if (own) return plan_.seats[body].row;
        const Index static_row = plan_.groups[group].own_rows;
        if (body == none) return static_row;
        const auto first = plan_.guests.begin() + plan_.first_guests[group];
        const auto last = plan_.guests.begin() + plan_.first_guests[group + 1];
        const auto found = std::lower_bound(first, last, std::uint64_t{group} << 32U | body);
        return static_row + 1 + static_cast<Index>(found - first);
    }

    template <class Visit>
    void for_each_edge(const Visit& visit) const {
        step_.scratch.crew.share(parts_, 1, [&](Index index, Index, unsigned) {
            Plan::Part& part = plan_.parts[index];
            const auto cut = [&](std::size_t size, Index at) { return size * at / parts_; };
            const std::size_t joints = plan_.joints.size(), links = state_.links.size();
            for (std::size_t i = cut(joints, index), end = cut(joints, index + 1); i < end; ++i) {
                const auto [a, b] = state_.joints[plan_.joints[i]].bodies;
                visit(Edge{joint_rows, plan_.joint_colours[i], state_.is_dynamic(a),
                           state_.is_dynamic(b), plan_.joints[i], a, b},
                      false, part);
            }
            for (std::size_t i = cut(links, index), end = cut(links, index + 1); i < end; ++i) {
                const Link& link = state_.links[i];
                if (!step_.solves(link)) continue;
                visit(Edge{link.patch ? patch_contact : point_contact, link.colour, true,
                           link.type_b == BodyType::dynamic, link.contact, link.a,
                           link.type_b == BodyType::static_ ? none : link.b},
                      link.bouncy, part);
            }
        });
    }

    [[nodiscard]] std::span<Plan::Part> parts() const {
        return std::span(plan_.parts).first(parts_);
    }

    void pack_islands() {
        plan_.groups.clear(), plan_.open_groups.clear();
        for (Island& island : plan_.islands) {
            const Group wanted{.span = island.span,
                               .substeps = island.substeps,
                               .ballistic = island.contacts + island.joints == 0};
            const Index weight = island.bodies + island.contacts + joint_weight * island.joints;
            auto open =
                std::find_if(plan_.open_groups.begin(), plan_.open_groups.end(), [&](Index i) {
                    const Group& group = plan_.groups[i];
                    return group.span == wanted.span && group.substeps == wanted.substeps &&
                           group.ballistic == wanted.ballistic;
                });
            if (open == plan_.open_groups.end()) open = plan_.open_groups.insert(open, none);
            if (*open != none && plan_.groups[*open].weight + weight <= group_capacity) {
                island.group = *open;
            } else {
                island.group = size_of(plan_.groups);
                plan_.groups.push_back(wanted);
                if (*open == none || weight < plan_.groups[*open].weight) *open = island.group;
            }
            plan_.groups[island.group].weight += weight;
        }
        for (const Index body : step_.scratch.stepping) {
            const Index group = plan_.islands[plan_.island_of[body]].group;
            plan_.seats[body] = {group, plan_.groups[group].own_rows++};
        }
    }

    /// Joints seldom change, so they are coloured afresh; contacts keep their colours.
    void colour_joints() {
        std::vector<Index>& used = plan_.tallies;
        plan_.joint_colours.clear();
        for (const Index joint : plan_.joints) {
            for (const Index body : state_.joints[joint].bodies) {
                if (body != none) used[body] = 0;
            }
        }
        for (const Index joint : plan_.joints) {
            const auto [a, b] = state_.joints[joint].bodies;
            const std::uint8_t colour = free_colour((a == none ? 0 : used[a]) | used[b], false);
            plan_.joint_colours.push_back(colour);
            for (const Index body : {a, b}) {
                if (state_.is_dynamic(body) && colour < colour_count) used[body] |= 1U << colour;
            }
        }
    }

    void count_edges() {
        for (Plan::Part& part : parts()) {
            part.buckets.assign(plan_.groups.size(), {});
            part.guests.clear(), part.strays.clear(), part.bouncy_groups.clear();
        }
        const auto note = [](auto& list, auto value) {
            if (list.empty() || list.back() != value) list.push_back(value);
        };
        for_each_edge([&](const Edge& edge, bool bouncy, Plan::Part& part) {
            const Index group = group_of(edge);
            if (bouncy) note(part.bouncy_groups, group);
            const Index guest = !edge.own_a ? edge.a : !edge.own_b ? edge.b : none;
            if (guest != none) note(part.guests, std::uint64_t{group} << 32U | guest);
            if (edge.colour < colour_count) {
                ++part.buckets[group][edge.kind][edge.colour];
            } else {
                part.strays.push_back({group, 0, edge.kind, edge.record, edge.a, edge.b});
            }
        });
        plan_.guests.clear(), plan_.strays.clear();
        for (const Plan::Part& part : parts()) {
            plan_.guests.insert(plan_.guests.end(), part.guests.begin(), part.guests.end());
            plan_.strays.insert(plan_.strays.end(), part.strays.begin(), part.strays.end());
            for (const Index group : part.bouncy_groups) plan_.groups[group].bouncy = true;
        }
        std::sort(plan_.guests.begin(), plan_.guests.end());
        plan_.guests.erase(std::unique(plan_.guests.begin(), plan_.guests.end()),
                           plan_.guests.end());
        level_strays();
    }

    /// Each stray goes one level after the last that shares a body with it.
    void level_strays() {
        std::sort(plan_.strays.begin(), plan_.strays.end());
        std::vector<Index>& levels = plan_.tallies;
        const auto for_each_body = [&](const Plan::Stray& stray, const auto& visit) {
            for (const Index body : {stray.a, stray.b}) {
                if (state_.is_dynamic(body)) visit(levels[body]);
            }
        };
        for (const Plan::Stray& stray : plan_.strays) for_each_body(stray, [](Index& l) { l = 0; });
        for (Plan::Stray& stray : plan_.strays) {
            for_each_body(stray, [&](Index level) { stray.level = std::max(stray.level, level); });
            for_each_body(stray, [&](Index& level) { level = stray.level + 1; });
        }
        std::sort(plan_.strays.begin(), plan_.strays.end());
    }

    void lay_out_rows() {
        plan_.row_bodies.clear();
        plan_.first_guests.assign(1, 0);
        Index guest = 0;
        for (Index index = 0; index < plan_.groups.size(); ++index) {
            Group& group = plan_.groups[index];
            group.first_row = size_of(plan_.row_bodies);
            plan_.row_bodies.resize(group.first_row + group.own_rows + 1, none);
            for (; guest < plan_.guests.size() && plan_.guests[guest] >> 32U == index; ++guest) {
                plan_.row_bodies.push_back(static_cast<Index>(plan_.guests[guest]));
            }
            plan_.first_guests.push_back(guest);
            plan_.row_bodies.resize(padded(size_of(plan_.row_bodies)), none);
            group.rows = size_of(plan_.row_bodies) - group.first_row;
        }
        for (const Index body : step_.scratch.stepping) {
            const Plan::Seat seat = plan_.seats[body];
            plan_.row_bodies[plan_.groups[seat.group].first_row + seat.row] = body;
        }
    }

    /// Adds a colour with room for `counts`, and returns where each kind's slots begin.
    KindCounts add_colour(Group& group, const KindCounts& counts) {
        KindCounts first{};
        Colour colour{.begin = group.batches};
        for (int kind = 0; kind < constraint_kinds; ++kind) {
            first[kind] = group.first_slot[kind] + group.batches[kind] * width_;
            const Index end = first[kind] + padded(counts[kind]);
            std::vector<Slot>& slots = plan_.slots[kind];
            if (slots.size() < end) slots.resize(end);
            std::fill(slots.begin() + first[kind] + counts[kind], slots.begin() + end,
                      Slot{none, group.own_rows, group.own_rows});
            group.batches[kind] += padded(counts[kind]) / width_;
        }
        colour.end = group.batches;
        plan_.colours.push_back(colour);
        ++group.colours;
        return first;
    }

    /// Lays out one level of strays, and returns the first stray after it.
    Index add_stray_level(Index begin) {
        const std::vector<Plan::Stray>& strays = plan_.strays;
        const Index group = strays[begin].group;
        KindCounts counts{};
        Index end = begin;
        for (; end < strays.size() && strays[end].group == group &&
               strays[end].level == strays[begin].level;
             ++end) {
            ++counts[strays[end].kind];
        }
        KindCounts next = add_colour(plan_.groups[group], counts);
        for (const Plan::Stray& stray : std::span(strays).subspan(begin, end - begin)) {
            plan_.slots[stray.kind][next[stray.kind]++] = {
                stray.record, row_of(group, stray.a, state_.is_dynamic(stray.a)),
                row_of(group, stray.b, state_.is_dynamic(stray.b))};
        }
        return end;
    }

    /// Adds one of a group's colours, if it is in use. Each count becomes that part's first slot.
    void add_buckets(Index group, int colour, std::initializer_list<ConstraintKind> kinds) {
        KindCounts counts{};
        for (const Plan::Part& part : parts()) {
            for (const ConstraintKind kind : kinds)
                counts[kind] += part.buckets[group][kind][colour];
        }
        if (counts[point_contact] + counts[patch_contact] + counts[joint_rows] == 0) return;
        KindCounts next = add_colour(plan_.groups[group], counts);
        for (Plan::Part& part : parts()) {
            for (const ConstraintKind kind : kinds) {
                next[kind] += std::exchange(part.buckets[group][kind][colour], next[kind]);
            }
        }
    }

    /// Joints go first, then strays, then contacts.
    void lay_out_slots() {
        plan_.colours.clear();
        KindCounts next_slot{};
        Index stray = 0;
        for (Index index = 0; index < plan_.groups.size(); ++index) {
            Group& group = plan_.groups[index];

            group.first_slot = next_slot;
            group.first_colour = size_of(plan_.colours);
            for (int colour = 0; colour < colour_count && !plan_.joints.empty(); ++colour) {
                add_buckets(index, colour, {joint_rows});
            }
            while (stray < plan_.strays.size() && plan_.strays[stray].group == index) {
                stray = add_stray_level(stray);
            }
            for (int colour = 0; colour < colour_count && !group.ballistic; ++colour) {
                add_buckets(index, colour, {point_contact, patch_contact});
            }
            for (int kind = 0; kind < constraint_kinds; ++kind) {
                next_slot[kind] += group.batches[kind] * width_;
            }
        }
    }

    const Step& step_;
    const State& state_;
    Plan& plan_;
    Index width_, parts_;
};

}  // namespace

void make_plan(const Step& step) {
    Planner(step).run();
}

}  // namespace fulcrum::physics
