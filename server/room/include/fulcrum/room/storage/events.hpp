// A room's events for its backend, as they are stored.
#pragma once

#include <string>
#include <vector>

#include <fulcrum/room/storage/container.hpp>

namespace fulcrum::storage {

enum class Importance : std::uint8_t {
    routine,    ///< Has a bound of its own, so that no flood of these drives out the others.
    milestone,  ///< Is kept as a result is.
    result,     ///< The server also waits for the backend to take it.
};

struct Event {
    std::uint64_t number = 0;  ///< From 1.
    Importance importance = Importance::routine;
    std::string json;
};

/// events.fbs tells each member of these two.
enum class LogStage : std::uint8_t { live, closing, closed };

struct LogStatus {
    std::int64_t written_at = 0;
    std::uint64_t delivered = 0;
    bool ended = false;
    LogStage stage = LogStage::live;
};

/// One part, to follow the file's header or an earlier part.
Result<Bytes> encode_events(const std::vector<Event>& events, const LogStatus& status);

struct StoredEvents {
    std::vector<Event> events;  ///< Their numbers rise.
    LogStatus status;
    std::size_t whole_bytes = 0;  ///< What follows these is cut off or damaged.
};

/// Accepts any bytes, and reads as far as the parts are whole.
Result<StoredEvents> decode_events(ByteView file);

}  // namespace fulcrum::storage
