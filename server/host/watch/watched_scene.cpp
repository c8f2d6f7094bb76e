#include <fulcrum/host/watched_scene.hpp>

#include <utility>

#include <fulcrum/base/text.hpp>

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;

/// Up to this size a file is compared whole, since a mount's times can be a second coarse.
constexpr std::uintmax_t max_compared_bytes = 1 << 18;

}  // namespace

WatchedScene::Loaded WatchedScene::load() {
    // Until a scene has opened, the script alone is no use: the fault may have been in either.
    script_.clear();
    return loader_([this](const fs::path& path) {
        loaded_[path] = fingerprint(path);
        return files_(path);
    });
}

Result<RulesFile> WatchedScene::load_script() const {
    Result<std::string> source = files_(script_);
    if (!source) return source.error();
    RulesFile script{script_, std::move(source).value()};
    normalize_text(script.source);
    return script;
}

void WatchedScene::accept(const Scene& scene) {
    if (scene.rules) script_ = scene.rules->path;
}

WatchedScene::Change WatchedScene::poll() {
    Fingerprints now;
    for (const auto& [path, old] : loaded_) now[path] = fingerprint(path);
    if (std::exchange(polled_, now) != now || now == loaded_) return Change::none;
    Fingerprints others = std::exchange(loaded_, now);
    if (!script_.empty()) others[script_] = now[script_];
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
