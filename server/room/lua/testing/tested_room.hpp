#pragma once

#include <deque>

#include <fulcrum/room/storage/recorder.hpp>

namespace fulcrum::lua {

/// A room under test, and all that its clients, its backend and its log would have been told.
class TestedRoom final : private RoomObserver {
public:
    explicit TestedRoom(Room opened);
    ~TestedRoom() override = default;
    TestedRoom(const TestedRoom&) = delete;
    TestedRoom& operator=(const TestedRoom&) = delete;

    /// Through the bytes of a checkpoint. Those who were connected come back at once.
    Status restart();
    /// Does what a server would, if the rules have ended the match.
    void close_if_over();
    [[nodiscard]] bool is_closed() const { return closed_; }
    /// The first that the rules have had since the last call.
    [[nodiscard]] std::optional<std::string> take_error();

    Status start_recording();
    /// Gives the file; empty if none was started.
    [[nodiscard]] Bytes finish_recording();

    Room room;
    std::vector<Report> events;
    std::map<PlayerId, std::vector<std::shared_ptr<const CustomMessage>>> messages;
    std::deque<std::string> log;

private:
    void on_message_to(PlayerId recipient, const CustomMessage& message) override;
    void on_report(const Report& report) override;
    void attach_recorder();

    bool closed_ = false;
    std::optional<std::string> error_;
    Bytes recording_;
    std::optional<storage::Recorder> recorder_;
};

}  // namespace fulcrum::lua
