#include <fulcrum/host/watched_scene.hpp>

#include <utility>

#include <fulcrum/scene/scripts.hpp>

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;

/// Up to this size a file is compared whole, since a mount's times can be a second coarse.
constexpr std::uintmax_t max_compared_bytes = 1 << 18;

}  // namespace

WatchedScene::Loaded WatchedScene::load() {
    // Until a scene has opened, the script alone is no use: the fault may have been in either.
    script_files_.clear();
    return loader_([this](const fs::path& path) { return read_noting(path); });
}

Result<std::string> WatchedScene::read_noting(const fs::path& path) {
    loaded_[path] = fingerprint(path);
    return files_(path);
}

Result<RulesFile> WatchedScene::load_script() {
    return fulcrum::load_script(script_, game_folder_, [this](const fs::path& path) {
        script_files_.insert(path);
        return read_noting(path);
    });
}

Result<std::vector<ScriptFile>> WatchedScene::load_controller_scripts() {
    std::vector<ScriptFile> scripts;
    for (const ScriptFile& old : controller_scripts_) {
        Result<ScriptFile> script = load_script_file(
            old.file, old.path, [this](const fs::path& path) { return read_noting(path); });
        if (!script) return script.error();
        scripts.push_back(std::move(script).value());
    }
    return scripts;
}

void WatchedScene::accept(const Scene& scene) {
    script_.clear();
    script_files_.clear();
    controller_scripts_ = scene.scripts;
    for (const ScriptFile& script : scene.scripts) script_files_.insert(script.path);
    if (!scene.rules) return;
    script_ = scene.rules->path;
    game_folder_ = scene.rules->folder;
    script_files_.insert({script_, game_folder_ / script_listing});
    for (const auto& [file, source] : scene.rules->modules)
        script_files_.insert(game_folder_ / file);
}

WatchedScene::Change WatchedScene::poll() {
    Fingerprints now;
    for (const auto& [path, old] : loaded_) now[path] = fingerprint(path);
    if (std::exchange(polled_, now) != now || now == loaded_) return Change::none;
    Fingerprints others = std::exchange(loaded_, now);
    for (auto& [path, old] : others) {
        if (script_files_.contains(path)) old = now[path];
    }
    return others == now ? Change::script : Change::scene;
}

std::string WatchedScene::fingerprint(const fs::path& path) const {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(folder_ / path, error);
    if (!error && size > max_compared_bytes) {
        return std::to_string(size) + ' ' +
               std::to_string(
                   fs::last_write_time(folder_ / path, error).time_since_epoch().count());
    }
    const Result<std::string> bytes = files_(path);
    return bytes ? '=' + bytes.value() : "unreadable";
}

}  // namespace fulcrum::host
