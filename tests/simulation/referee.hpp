#pragma once

#include <set>

#include <fulcrum/room/room.hpp>

namespace fulcrum::simulation {

/// Watches one room from inside, for as long as that process would have lived.
class Referee final : public RoomObserver {
public:
    /// Adds itself to the room, which must stay where it is.
    explicit Referee(Room& room);

    /// Throws what went wrong in the last tick. A hook that threw would be caught by the script.
    void check() const;
    [[nodiscard]] bool has_seen_push(PlayerId author, float serial) const {
        return pushes_.contains({author, serial});
    }

private:
    void on_command(const AppliedCommand& applied) override;
    void on_message_from(PlayerId sender, const CustomMessage& message) override;
    void on_report(const Report& report) override;

    const Room& room_;
    std::string failure_;
    std::map<unsigned, unsigned> notes_;
    std::set<std::pair<PlayerId, float>> pushes_;
};

}  // namespace fulcrum::simulation
