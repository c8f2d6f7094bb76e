// A room with no network, for `simulate` and `check`.
#pragma once

#include <cstdio>

#include <fulcrum/host/processors.hpp>
#include <fulcrum/room/room.hpp>

#include "cli/commands.hpp"

namespace fulcrum::cli {

/// Writes what the rules report to standard error, but for an error, which ends the program.
class ReportPrinter final : public RoomObserver {
public:
    void on_report(const Report& report) override {
        if (report.kind == Report::Kind::error) {
            if (!error_) error_ = report.text;
            return;
        }
        const bool is_event = report.kind == Report::Kind::event;
        const std::string line = "tick " + std::to_string(report.tick) + ": " +
                                 (is_event ? "event " + report.name + ' ' : "") + report.text +
                                 '\n';
        std::fputs(line.c_str(), stderr);
    }

    /// Call it outside the room's hooks.
    void exit_on_error() const {
        if (error_) throw BadInput(*error_);
    }

private:
    std::optional<std::string> error_;
};

/// Its seed is fixed, so that every run is the same.
inline Room open_offline(std::shared_ptr<const Scene> scene) {
    return or_exit(Room::create(
        {.scene = std::move(scene),
         .cpu_clock = host::thread_cpu_time,
         .on_failed_start = [](const Report& report) { ReportPrinter().on_report(report); }}));
}

}  // namespace fulcrum::cli
