#pragma once

#include <map>
#include <set>

#include <fulcrum/scene/load.hpp>

namespace fulcrum::host {

/// A scene, and what its files held when they were last read.
class WatchedScene {
public:
    using Loaded = Result<std::shared_ptr<const Scene>>;
    /// Loads the scene through the reader that it is given.
    using Loader = std::function<Loaded(const FileReader&)>;

    enum class Change : std::uint8_t { none, script, scene };

    /// `files` reads paths that are relative to `folder`.
    WatchedScene(Loader loader, FileReader files, std::filesystem::path folder = {})
        : loader_(std::move(loader)), files_(std::move(files)), folder_(std::move(folder)) {}

    /// For another room of the same game. Any thread may call it.
    [[nodiscard]] std::shared_ptr<WatchedScene> unread_copy() const {
        return std::make_shared<WatchedScene>(loader_, files_, folder_);
    }

    /// Notes the files that it reads, even if it fails.
    Loaded load();
    /// With its modules.
    [[nodiscard]] Result<RulesFile> load_script();
    [[nodiscard]] bool has_rules() const { return !script_.empty(); }
    [[nodiscard]] Result<std::vector<ScriptFile>> load_controller_scripts();
    /// Says that the scene that was loaded last is in play, so that its scripts can change alone.
    void accept(const Scene& scene);
    /// A bundled game has none.
    [[nodiscard]] bool has_files() const { return !loaded_.empty(); }

    /// An editor may save in several steps, so a change counts once two polls have seen the same.
    [[nodiscard]] Change poll();

private:
    using Fingerprints = std::map<std::filesystem::path, std::string>;

    Result<std::string> read_noting(const std::filesystem::path& path);
    [[nodiscard]] std::string fingerprint(const std::filesystem::path& path) const;

    Loader loader_;
    FileReader files_;
    std::filesystem::path folder_;
    std::filesystem::path script_, game_folder_;
    std::vector<ScriptFile> controller_scripts_;
    std::set<std::filesystem::path> script_files_;  ///< All that loading the scripts has read.
    Fingerprints loaded_, polled_;
};

}  // namespace fulcrum::host
