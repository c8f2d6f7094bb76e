#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include <fulcrum/physics/joint.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::client {

/// What a predicting client has been told, reliably, of how its bodies and joints are made.
class DefinitionStore {
public:
    struct Body {
        BodyId id{};
        BodyDef def;                 ///< Without its shape, and with the pose of its spawn.
        float reach = 0;             ///< m, from its origin
        std::uint64_t revision = 0;  ///< Another for each spawn.
    };
    struct Joint {
        JointDef def;
        std::uint64_t revision = 0;
    };

    /// Fails on a definition that cannot be read.
    Status receive(const fb::Update& update);

    /// Null if there is none.
    [[nodiscard]] const Body* body(std::uint32_t index) const;
    [[nodiscard]] const Body* body(BodyId id) const;
    [[nodiscard]] const std::map<std::uint32_t, Body>& statics() const { return statics_; }
    /// Changes whenever those do.
    [[nodiscard]] std::uint64_t statics_revision() const { return statics_revision_; }
    /// By index.
    [[nodiscard]] const std::set<std::uint32_t>& kinematics() const { return kinematics_; }
    [[nodiscard]] const std::map<JointId, Joint>& joints() const { return joints_; }

    [[nodiscard]] std::size_t footprint() const;

    template <class Visit>
    void for_each_joint(BodyId body, Visit&& visit) const {
        for (auto next = by_body_.lower_bound({body, {}});
             next != by_body_.end() && next->first == body; ++next) {
            visit(next->second, joints_.at(next->second));
        }
    }

private:
    Status spawn(const fb::Spawn& in);
    Status join(const fb::Joint& in);
    void remove_body(std::uint32_t index);
    void remove_joint(JointId id);

    std::unordered_map<std::uint32_t, Body> movers_;
    std::map<std::uint32_t, Body> statics_;
    std::set<std::uint32_t> kinematics_;
    std::map<JointId, Joint> joints_;
    std::set<std::pair<BodyId, JointId>> by_body_;
    std::uint64_t revision_ = 0, statics_revision_ = 0;
};

}  // namespace fulcrum::client
