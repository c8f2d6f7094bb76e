#pragma once

#include <set>

#include "tests/simulation/backend.hpp"

namespace fulcrum::simulation {

/// Watches one room from inside, for as long as that process would have lived.
class Referee final : public RoomObserver {
public:
    /// Adds itself to the room, which must stay where it is. `made` has what the bots have done
    /// with their numbered buttons. It emits each such edge that the rules are shown, for the
    /// backend.
    Referee(Room& room, const std::set<Edge>& made);

    /// Throws what went wrong in the last tick. A hook that threw would be caught by the script.
    void check() const;
    [[nodiscard]] bool has_seen_push(PlayerId author, float serial) const {
        return pushes_.contains({author, serial});
    }

private:
    void before_step() override;
    void on_command(const AppliedCommand& applied) override;
    void on_message_from(PlayerId sender, const CustomMessage& message) override;
    void on_report(const Report& report) override;

    Room& room_;
    const std::set<Edge>& made_;
    std::string failure_;
    std::map<unsigned, unsigned> notes_;
    std::set<std::pair<PlayerId, float>> pushes_;
};

}  // namespace fulcrum::simulation
