#pragma once

#include <map>
#include <set>
#include <vector>

#include <fulcrum/room/room.hpp>

namespace fulcrum::replication {

/// Which joints each body has, and which joints have changed since the last round.
class Linkage final : public RoomObserver {
public:
    struct Link {
        JointId joint{};
        BodyId a{}, b{};  ///< `a` names nothing for the world.

        [[nodiscard]] BodyId other(BodyId body) const { return body == a ? b : a; }
    };

    explicit Linkage(const World& world);

    template <class Visit>
    void for_each_link(BodyId body, Visit&& visit) const {
        for (auto next = by_body_.lower_bound({body, {}});
             next != by_body_.end() && next->first == body; ++next) {
            visit(links_.at(next->second));
        }
    }
    /// Made, redefined, removed or broken, but not those that went with a body. It may repeat.
    [[nodiscard]] const std::vector<Link>& changed() const { return changed_; }
    void end_round() { changed_.clear(); }

    void after_step() override;
    void on_command(const AppliedCommand& applied) override;

private:
    void add(JointId joint);
    void remove(JointId joint);
    void note_change(JointId joint);

    const World& world_;
    std::map<JointId, Link> links_;
    std::set<std::pair<BodyId, JointId>> by_body_;
    std::vector<Link> changed_;
};

}  // namespace fulcrum::replication
