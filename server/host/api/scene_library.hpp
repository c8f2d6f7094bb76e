#pragma once

#include <mutex>

#include <fulcrum/host/host_def.hpp>
#include <fulcrum/scene/load.hpp>

namespace fulcrum::host {

/// Loads scenes, and gives all rooms that ask for the same one the same shapes. A scene is kept
/// while some room has it, and read again once one of its files has changed. Any thread may use it.
class SceneLibrary {
public:
    using Loaded = Result<std::shared_ptr<const Scene>>;

    explicit SceneLibrary(Games games);

    /// In the games folder, NAME/scene.json, NAME.json or the file NAME; or else a bundled game.
    /// With a `reader`, which stands in for `files()`, the scene is read anew and is not shared.
    [[nodiscard]] Loaded by_name(const std::string& name, const FileReader& reader = {});
    [[nodiscard]] Loaded from_json(const std::string& json, const FileReader& reader = {});
    [[nodiscard]] const FileReader& files() const { return files_; }

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    struct Entry {
        std::weak_ptr<const Scene> scene;
        std::map<std::filesystem::path, Stamp> stamps;
    };

    Loaded share(const std::string& key, const FileReader& reader,
                 const std::function<Result<Scene>(const FileReader&)>& load);
    [[nodiscard]] Stamp stamp_of(const std::filesystem::path& file) const;

    const Games games_;
    const FileReader files_;
    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

}  // namespace fulcrum::host
