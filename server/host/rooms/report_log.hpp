#pragma once

#include <fulcrum/host/log.hpp>

#include "host/metrics/metrics.hpp"

namespace fulcrum::host {

/// Logs what a room's rules report.
class ReportLog final : private RoomObserver {
public:
    ReportLog(Room& room, Metrics& metrics) : room_name_(room.name()), metrics_(metrics) {
        room.add_observer(*this);
    }

private:
    void on_report(const Report& report) override {
        switch (report.kind) {
            case Report::Kind::print: return prints_(LogLevel::info, report.text, room_name_);
            case Report::Kind::error:
                ++metrics_.rule_errors;
                return errors_(LogLevel::error, report.text, room_name_);
            case Report::Kind::event:
                return prints_(LogLevel::debug, "event " + report.name + ' ' + report.text,
                               room_name_);
        }
    }

    const std::string room_name_;
    Metrics& metrics_;
    ThrottledLog prints_, errors_;
};

}  // namespace fulcrum::host
