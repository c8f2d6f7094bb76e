#include "host/rooms/create_room.hpp"

#include <random>

#include <fulcrum/host/log.hpp>
#include <fulcrum/host/processors.hpp>

namespace fulcrum::host {

Result<Room> create_room(RoomDef def) {
    if (def.seed == 0) {
        std::random_device entropy;
        def.seed = std::uniform_int_distribution<std::uint64_t>()(entropy);
    }
    if (!def.cpu_clock) def.cpu_clock = thread_cpu_time;
    if (!def.on_failed_start) {
        def.on_failed_start = [name = def.name](const Report& report) {
            if (report.kind == Report::Kind::print) log(LogLevel::info, report.text, name);
        };
    }
    return Room::create(std::move(def));
}

}  // namespace fulcrum::host
