#include "host/watch/watcher.hpp"

#include <condition_variable>

#include <fulcrum/room/rules.hpp>
#include <fulcrum/room/scripts.hpp>

#include "host/rooms/create_room.hpp"

namespace fulcrum::host {
namespace {

constexpr std::chrono::milliseconds poll_period{200};

void log_refusal(const Error& error, const std::string& room) {
    log(LogLevel::error, "not reloaded: " + error.message(), room);
}

/// For the matches that follow this one.
template <class Part, class Given>
void serve_with(Lobby& lobby, Part Scene::* part, const Given& scripts) {
    if (!lobby.served_scene()) return;
    const auto scene = std::make_shared<Scene>(*lobby.served_scene());
    (*scene).*part = scripts;
    lobby.set_served_scene(scene);
}

}  // namespace

Watcher::Watcher(Lobby& lobby)
    : lobby_(lobby), thread_([this](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any sleeper;
          while (!sleeper.wait_for(lock, stop, poll_period, [&] { return stop.stop_requested(); }))
              poll();
      }) {}

void Watcher::follow(Subject subject) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[subject.name];
    entry.room = lobby_.find_room(subject.name);
    entry.subject = std::move(subject);
}

void Watcher::follow_successor(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    if (const auto entry = entries_.find(name); entry != entries_.end())
        entry->second.room = lobby_.find_room(name);
}

bool Watcher::follows(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return entries_.contains(name);
}

void Watcher::poll() {
    std::vector<Subject> subjects;
    {
        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [](const auto& named) {
            return named.second.room.expired() && !named.second.subject.lasting;
        });
        for (const auto& [name, entry] : entries_) subjects.push_back(entry.subject);
    }
    for (const Subject& subject : subjects) {
        const WatchedScene::Change change = subject.scene->poll();
        if (change == WatchedScene::Change::script) {
            reload_controllers(subject);
            if (subject.scene->has_rules()) reload_script(subject);
        }
        if (change == WatchedScene::Change::scene) reopen_room(subject);
    }
}

bool Watcher::is_current(const Subject& subject) const {
    const std::scoped_lock lock(mutex_);
    const auto entry = entries_.find(subject.name);
    if (entry == entries_.end() || entry->second.subject.scene != subject.scene) return false;
    const std::shared_ptr<HostedRoom> open = lobby_.find_room(subject.name);
    return open ? open == entry->second.room.lock() : subject.lasting;
}

void Watcher::reload_controllers(const Subject& subject) {
    const Result<std::vector<ScriptFile>> loaded = subject.scene->load_controller_scripts();
    if (!loaded) return log_refusal(loaded.error(), subject.name);
    if (loaded->empty()) return;
    lobby_.loop().post([this, subject, scripts = loaded.value()] {
        const auto hosted = lobby_.find_room(subject.name);
        if (!hosted || !is_current(subject)) return;
        hosted->visit([&lobby = lobby_, scripts, name = subject.name](RoomServer* open) {
            if (!open) return;
            const auto changed = room::reload_scripts(open->room(), scripts);
            if (!changed) return log_refusal(changed.error(), name);
            if (name == "default")
                lobby.loop().post(
                    [&lobby, scripts] { serve_with(lobby, &Scene::scripts, scripts); });
            for (const std::string& file : changed.value())
                log(LogLevel::info, "reloaded " + file, name);
        });
    });
}

void Watcher::reload_script(const Subject& subject) {
    const Result<RulesFile> script = subject.scene->load_script();
    if (!script) return log_refusal(script.error(), subject.name);
    lobby_.loop().post([this, subject, script = script.value()] {
        const auto room = lobby_.find_room(subject.name);
        if (!room || !is_current(subject)) return;
        room->visit([&lobby = lobby_, script, name = subject.name,
                     stored = room->storage()](RoomServer* open) {
            if (!open) return;
            // As when a fault has been undone, or a Lua file that it does not require has come.
            const Rules* running = open->room().def().rules.get();
            if (running && running->is_running() && running->script() &&
                *running->script() == script) {
                return log(LogLevel::info, script.path.string() + " is as it runs already", name);
            }
            const Status replaced = open->room().replace_rules(lua_rules(script));
            if (!replaced) return log_refusal(replaced.error(), name);
            if (stored) stored->script_origin().replaced_script = 0;
            if (name == "default")
                lobby.loop().post([&lobby, script] { serve_with(lobby, &Scene::rules, script); });
            log(LogLevel::info, "reloaded " + script.path.string(), name);
        });
    });
}

void Watcher::reopen_room(const Subject& subject) {
    const WatchedScene::Loaded loaded = subject.scene->load();
    if (!loaded) return log_refusal(loaded.error(), subject.name);
    const std::shared_ptr<const Scene>& scene = loaded.value();
    for (const std::string& warning : scene->warnings)
        log(LogLevel::warning, warning, subject.name);
    Result<Room> room = create_room(
        {.name = subject.name, .scene = scene, .params = subject.params, .game = subject.game});
    if (!room) return log_refusal(room.error(), subject.name);
    subject.scene->accept(*scene);

    const auto next = std::make_shared<RoomServer>(std::move(room).value(), current_time);
    lobby_.loop().post([this, subject, next, scene] {
        // A server that is draining could not open it again.
        if (!is_current(subject) || !lobby_.is_ready()) return;
        // This is the code on which clients come back by themselves.
        lobby_.close_room(subject.name, CloseCode::shutting_down, "the scene has changed");
        const auto opened = lobby_.open_room(std::move(*next), subject.options);
        if (!opened) return log_refusal(opened.error(), subject.name);
        follow(subject);
        if (subject.lasting) lobby_.set_served_scene(scene);
        log(LogLevel::info, "reloaded " + scene->origin + ", and started the match again",
            subject.name);
    });
}

}  // namespace fulcrum::host
