#include "host/server/playback_loop.hpp"

#include <csignal>

#include <fulcrum/room/storage/replay.hpp>

#include "cli/commands.hpp"
#include "cli/embedded.hpp"
#include "cli/serve.hpp"

namespace fulcrum::cli {
namespace {

constexpr const char* room_name = "default";
/// For which the last tick stays in view.
constexpr std::chrono::seconds interval{3};

class Theatre {
public:
    Theatre(const storage::Recording& unread, std::uint64_t from, const host::HostDef& def)
        : unread_(unread), from_(from), server_(or_exit(host::Host::create(def))) {}

    [[nodiscard]] host::Host& server() { return *server_; }

    Status open() {
        Result<Room> room = storage::open_playback(
            unread_,
            {room_name, [this, &loop = server_->loop()] { loop.post([this] { start(); }); },
             [this, &loop = server_->loop()] { loop.post([this] { end(); }); }});
        if (!room) return room.error();
        while (room->tick() < from_) room->step();
        const auto opened = server_->lobby().open_room(
            RoomServer(std::move(room).value(), host::current_time), {.paused = true});
        return opened ? Status() : opened.error();
    }

private:
    void start() {
        if (const auto room = server_->lobby().find_room(room_name)) {
            room->visit([&hosted = *room](RoomServer* /*server*/) { hosted.set_paused(false); });
        }
    }

    void end() {
        host::log(host::LogLevel::info, "the recording has ended, and starts again");
        server_->loop().after(interval, [this] {
            // This is the code on which clients come back by themselves.
            server_->lobby().close_room(room_name, CloseCode::shutting_down, "it starts again");
            if (server_->lobby().is_ready()) open().value();
        });
    }

    const storage::Recording& unread_;
    const std::uint64_t from_;
    const std::unique_ptr<host::Host> server_;
};

}  // namespace

void show_recording(const storage::Recording& unread, std::uint64_t from, const std::string& title,
                    host::HostDef def) {
    std::signal(SIGPIPE, SIG_IGN);
    def.credentials.secret = variable("FULCRUM_SECRET");
    def.drain_limit = {};
    for (const EmbeddedFile& file : viewer_files()) def.files.push_back({file.path, file.bytes});

    Theatre theatre(unread, from, def);
    theatre.server().handle_signals();
    if (const Status opened = theatre.open(); !opened) {
        throw BadInput(title + ": " + opened.error().message());
    }
    for (const std::string& line : greeting(theatre.server(), title)) print(line + '\n');
    theatre.server().run();
}

}  // namespace fulcrum::cli
