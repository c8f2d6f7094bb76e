#include "cli/watch.hpp"

#include <condition_variable>
#include <utility>

#include <fulcrum/room/rules.hpp>

#include "cli/games.hpp"
#include "host/rooms/room_def.hpp"
#include "scene/text.hpp"

namespace fulcrum::cli {
namespace {

namespace fs = std::filesystem;
using host::LogLevel;

constexpr std::chrono::milliseconds poll_period{200};
/// Up to this size a file is compared whole, since a mount's times can be a second coarse.
constexpr std::uintmax_t max_compared_bytes = 1 << 18;
constexpr const char* room_name = "default";

std::string fingerprint(const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (!error && size > max_compared_bytes) {
        return std::to_string(size) + ' ' +
               std::to_string(fs::last_write_time(path, error).time_since_epoch().count());
    }
    const Result<std::string> bytes = read_file(path);
    return bytes ? '=' + bytes.value() : "unreadable";
}

void log_refusal(const Error& error) {
    host::log(LogLevel::error, "not reloaded: " + error.message());
}

}  // namespace

Result<Scene> Watcher::load() {
    Result<Scene> scene = open_scene(scene_, [this](const fs::path& path) {
        loaded_[path] = fingerprint(path);
        return read_file(path);
    });
    if (!scene) return scene;
    if (loaded_.empty()) return Error{"--watch", "needs a scene on disk, not a bundled game"};
    rules_ = scene->rules ? scene->rules->path : fs::path();
    return scene;
}

Watcher::Fingerprints Watcher::look() const {
    Fingerprints now;
    for (const auto& [path, old] : loaded_) now[path] = fingerprint(path);
    return now;
}

std::jthread Watcher::start(host::Host& server) {
    return std::jthread([this, &server](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        Fingerprints last = loaded_;
        while (!sleeper.wait_for(lock, stop, poll_period, [&] { return stop.stop_requested(); })) {
            // An editor may save in several steps, so a change must hold still for one period.
            const Fingerprints before = std::exchange(last, look());
            if (last != before || last == loaded_) continue;
            Fingerprints others = std::exchange(loaded_, last);
            if (!rules_.empty()) others[rules_] = last[rules_];
            others == last ? reload_rules(server) : reopen_room(server);
        }
    });
}

void Watcher::reload_rules(host::Host& server) const {
    Result<std::string> source = read_file(rules_);
    if (!source) return log_refusal(source.error());
    RulesFile script{rules_, std::move(source).value()};
    scene::normalize_text(script.source);
    server.loop().post([&server, script] {
        const auto room = server.lobby().find_room(room_name);
        if (!room) return;
        room->visit([script](RoomServer* open) {
            if (!open) return;
            const Status replaced = open->room().replace_rules(lua_rules(script));
            if (!replaced) return log_refusal(replaced.error());
            host::log(LogLevel::info, "reloaded " + script.path.string());
        });
    });
}

void Watcher::reopen_room(host::Host& server) {
    // Until a scene has opened, the script alone is no use: the fault may have been in either.
    Result<Scene> scene = load();
    const fs::path rules = std::exchange(rules_, {});
    if (!scene) return log_refusal(scene.error());
    for (const std::string& warning : scene->warnings) host::log(LogLevel::warning, warning);
    Result<Room> room =
        host::create_room({room_name, std::make_shared<Scene>(std::move(scene).value())});
    if (!room) return log_refusal(room.error());
    rules_ = rules;

    const auto next = std::make_shared<RoomServer>(std::move(room).value(), host::current_time);
    server.loop().post([&server, next, name = scene_] {
        // This is the code on which clients come back by themselves.
        server.lobby().close_room(room_name, CloseCode::shutting_down, "the scene has changed");
        const auto opened = server.lobby().open_room(std::move(*next));
        if (!opened) return log_refusal(opened.error());
        host::log(LogLevel::info, "reloaded " + name + ", and started the match again");
    });
}

}  // namespace fulcrum::cli
