#pragma once

#include <map>
#include <set>
#include <vector>

#include <fulcrum/room/room.hpp>

namespace fulcrum::replication {

/// Which joints each body has, and which joints have changed since the last round.
class Linkage final : public RoomObserver {
public:
    struct Edge {
        JointId joint{};
        BodyId a{}, b{};  ///< `a` names nothing for the world.

        [[nodiscard]] BodyId other(BodyId body) const { return body == a ? b : a; }
    };

    explicit Linkage(const World& world);

    template <class Visit>
    void for_each_edge(BodyId body, Visit&& visit) const {
        for (auto next = by_body_.lower_bound({body, {}});
             next != by_body_.end() && next->first == body; ++next) {
            visit(edges_.at(next->second));
        }
    }
    /// Made, redefined, removed or broken, but not those that went with a body. It may repeat.
    [[nodiscard]] const std::vector<Edge>& changed() const { return changed_; }
    void end_round() { changed_.clear(); }

    void after_step() override;
    void on_effect(const Effect& effect) override;

private:
    void add(JointId joint);
    void remove(JointId joint);
    void note_change(JointId joint);

    const World& world_;
    std::map<JointId, Edge> edges_;
    std::set<std::pair<BodyId, JointId>> by_body_;
    std::vector<Edge> changed_;
};

}  // namespace fulcrum::replication
