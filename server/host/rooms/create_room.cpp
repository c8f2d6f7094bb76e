#include "host/rooms/create_room.hpp"

#include <ctime>
#include <random>

#include <fulcrum/host/log.hpp>

namespace fulcrum::host {

Duration thread_cpu_time() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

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
