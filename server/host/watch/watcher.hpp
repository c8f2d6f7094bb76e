#pragma once

#include <thread>

#include <fulcrum/host/watched_scene.hpp>

#include "host/rooms/lobby.hpp"

namespace fulcrum::host {

/// `--watch`. When a room's script is saved, the match goes on under the new one; when any other
/// file of its scene is, the room opens anew. A file with a fault is logged, and changes nothing.
///
/// It polls, since a folder that is mounted into a container may give no notice of changes.
class Watcher {
public:
    struct Subject {
        std::string name;
        std::shared_ptr<WatchedScene> scene;
        RoomOptions options;       ///< For opening it anew.
        bool lasting = false;      ///< It opens anew even if it has closed since.
        std::string params, game;  ///< As in its `RoomDef`.
    };

    explicit Watcher(Lobby& lobby);

    /// Follows the open room of that name. For the I/O thread, as is the next.
    void follow(Subject subject);
    /// The same, for one that has taken the place of a room that it followed.
    void follow_successor(const std::string& name);
    [[nodiscard]] bool follows(const std::string& name) const;

private:
    struct Entry {
        Subject subject;
        std::weak_ptr<HostedRoom> room;
    };

    void poll();
    void reload_controllers(const Subject& subject);
    void reload_script(const Subject& subject);
    void reopen_room(const Subject& subject);
    /// False once the room has been closed, or another has taken its name. For the I/O thread.
    [[nodiscard]] bool is_current(const Subject& subject) const;

    Lobby& lobby_;
    mutable std::mutex mutex_;
    std::map<std::string, Entry> entries_;
    std::jthread thread_;  ///< Last, so that it ends first.
};

}  // namespace fulcrum::host
