#include "host/api/scene_library.hpp"

#include <algorithm>

#include <fulcrum/protocol/crypto/primitives.hpp>

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;

Result<std::string> no_folder(const fs::path& path) {
    return Error{path.string(), "cannot be read, as the server has no games folder (--games)"};
}

}  // namespace

SceneLibrary::SceneLibrary(Games games)
    : games_(std::move(games)),
      files_(games_.folder.empty() ? no_folder : files_within(games_.folder)) {}

SceneLibrary::Loaded SceneLibrary::by_name(const std::string& name, const FileReader& reader) {
    const fs::path path(name);
    if (name.empty() || name.find('\0') != std::string::npos || path.is_absolute() ||
        std::count(path.begin(), path.end(), "..") > 0) {
        return Error{"scene", "must be a game's name, not a path outside the games folder"};
    }
    for (const fs::path& file : {path / "scene.json", fs::path(name + ".json"), path}) {
        std::error_code ignored;
        if (games_.folder.empty() || !fs::is_regular_file(games_.folder / file, ignored)) continue;
        return share("file " + file.string(), reader,
                     [&](const FileReader& files) { return load_scene(file, files); });
    }
    return share("bundled " + name, {}, [&](const FileReader&) -> Result<Scene> {
        Result<Scene> scene = games_.bundled ? games_.bundled(name) : Error{name, "is not a game"};
        if (scene) return scene;
        return Error{"scene",
                     scene.error().message() + "; nor is it in the games folder (--games)"};
    });
}

SceneLibrary::Loaded SceneLibrary::from_json(const std::string& json, const FileReader& reader) {
    return share("json " + protocol::to_base64url(protocol::sha256({as_bytes(json)})), reader,
                 [&](const FileReader& files) { return parse_scene(json, "scene", files); });
}

SceneLibrary::Loaded SceneLibrary::share(
    const std::string& key, const FileReader& reader,
    const std::function<Result<Scene>(const FileReader&)>& load) {
    if (reader) {
        Result<Scene> own = load(reader);
        if (!own) return own.error();
        return std::make_shared<const Scene>(std::move(own).value());
    }
    Entry known;
    {
        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [](const auto& entry) { return entry.second.scene.expired(); });
        if (const auto found = entries_.find(key); found != entries_.end()) known = found->second;
    }
    const auto is_current = [&](const auto& file) { return stamp_of(file.first) == file.second; };
    if (auto scene = known.scene.lock(); scene && std::ranges::all_of(known.stamps, is_current)) {
        return scene;
    }

    Entry fresh;
    Result<Scene> loaded = load([&](const fs::path& file) {
        fresh.stamps[file] = stamp_of(file);
        return files_(file);
    });
    if (!loaded) return loaded.error();
    auto scene = std::make_shared<const Scene>(std::move(loaded).value());
    fresh.scene = scene;
    const std::scoped_lock lock(mutex_);
    entries_[key] = std::move(fresh);
    return scene;
}

SceneLibrary::Stamp SceneLibrary::stamp_of(const fs::path& file) const {
    std::error_code ignored;
    const fs::path path = games_.folder / file;
    return {fs::last_write_time(path, ignored), fs::file_size(path, ignored)};
}

}  // namespace fulcrum::host
