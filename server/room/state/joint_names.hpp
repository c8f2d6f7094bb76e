#pragma once

#include <set>
#include <string>
#include <vector>

#include <fulcrum/physics/world.hpp>

namespace fulcrum::room {

/// A joint can go without a command, so its name stays listed until its index is used again.
class JointNames {
public:
    using Entry = std::pair<std::string, JointId>;

    void add(JointId id, const std::string& name) {
        if (name.empty()) return;
        if (id.index >= by_index_.size()) by_index_.resize(id.index + 1);
        by_name_.erase(by_index_[id.index]);
        by_name_.insert(by_index_[id.index] = {name, id});
    }

    /// As `Room::find_joint`.
    [[nodiscard]] JointId find(const World& world, std::string_view name) const {
        for (auto next = by_name_.lower_bound({std::string(name), {}});
             next != by_name_.end() && next->first == name; ++next) {
            if (world.joint_def(next->second)) return next->second;
        }
        return {};
    }

    [[nodiscard]] std::string_view name_of(JointId id) const {
        if (id.index >= by_index_.size() || by_index_[id.index].second != id) return {};
        return by_index_[id.index].first;
    }

    [[nodiscard]] const std::set<Entry>& all() const { return by_name_; }

private:
    std::set<Entry> by_name_;
    std::vector<Entry> by_index_;
};

}  // namespace fulcrum::room
