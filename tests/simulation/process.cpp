#include "tests/simulation/process.hpp"

#include "tests/simulation/failure.hpp"

namespace fulcrum::simulation {

Process::Process(SimulatedDisk& disk)
    : volume_{"data", disk,
              [this](const std::string& /*room*/, std::function<void()> work) {
                  work_.push_back(std::move(work));
              },
              metrics_} {}

std::optional<Room> Process::recover() {
    std::optional<Room> room;
    const auto take = [&](storage::Checkpoint checkpoint) {
        const storage::Hosting hosting = checkpoint.hosting;
        room = storage::restore_room(std::move(checkpoint)).value();
        events_ = event_store_.resume(room->name(), hosting, room->tick());
        scene_digest_ = hosting.scene_digest;
        return Status();
    };
    storage::KnownShapes shapes;
    if (!event_store_.load() || !checkpoint_store_.offer("default", event_store_, shapes, take)) {
        return {};
    }
    for (const auto& [log, age] : event_store_.close_others()) events_ = log;
    require(events_ || !volume_.disk.sync({}), "the room's events are gone");
    return room;
}

void Process::open(Room& room) {
    if (!events_) events_ = std::make_shared<host::EventLog>(room.name(), 1);
    journal_.emplace(room, events_);
    saver_.emplace(host::RoomSaver::Def{.events = event_store_.file_for(events_),
                                        .scene_digest = scene_digest_,
                                        .hosting = [] { return storage::Hosting(); },
                                        .wake = [] {}},
                   checkpoint_store_, metrics_);
    saver_->open(room);
    room_ = &room;
}

void Process::close(CloseCode code) {
    journal_.value().close({code, "drawn by lot"}, room_->properties());
    saver().close(code);
}

bool Process::write() {
    if (work_.empty()) return false;
    const std::function<void()> work = std::move(work_.front());
    work_.pop_front();
    work();
    return true;
}

}  // namespace fulcrum::simulation
