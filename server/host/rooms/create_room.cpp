#include "host/rooms/create_room.hpp"

#include <random>

#include <fulcrum/host/log.hpp>
#include <fulcrum/host/processors.hpp>
#include <fulcrum/room/paths.hpp>

namespace fulcrum::host {

const std::shared_ptr<navigation::TileCache>& shared_navigation_tiles() {
    static const std::shared_ptr<navigation::TileCache> tiles = make_tile_cache();
    return tiles;
}

Result<Room> create_room(RoomDef def) {
    if (def.seed == 0) {
        std::random_device entropy;
        def.seed = std::uniform_int_distribution<std::uint64_t>()(entropy);
    }
    if (!def.cpu_clock) def.cpu_clock = thread_cpu_time;
    if (!def.navigation_tiles) def.navigation_tiles = shared_navigation_tiles();
    if (!def.on_failed_start) {
        def.on_failed_start = [name = def.name](const Report& report) {
            if (report.kind == Report::Kind::print) log(LogLevel::info, report.text, name);
        };
    }
    return Room::create(std::move(def));
}

}  // namespace fulcrum::host
