#pragma once

#include <thread>

#include <fulcrum/scene/load.hpp>

#include "host/host.hpp"

namespace fulcrum::cli {

/// `fulcrum serve --watch`. When the script is saved, the match goes on under the new one; when any
/// other file of the scene is, the room opens anew. A file with a fault is logged, and changes
/// nothing.
///
/// It polls, since a folder that is mounted into a container may give no notice of changes.
class Watcher {
public:
    /// `scene` is as on the command line.
    explicit Watcher(std::string scene) : scene_(std::move(scene)) {}

    /// Notes the files that it reads. Fails for a bundled game, which has none.
    Result<Scene> load();
    /// Follows those files for the room `default`, until the thread is destroyed.
    [[nodiscard]] std::jthread start(host::Host& server);

private:
    using Fingerprints = std::map<std::filesystem::path, std::string>;

    [[nodiscard]] Fingerprints look() const;
    void reload_rules(host::Host& server) const;
    void reopen_room(host::Host& server);

    std::string scene_;
    std::filesystem::path rules_;
    Fingerprints loaded_;
};

}  // namespace fulcrum::cli
