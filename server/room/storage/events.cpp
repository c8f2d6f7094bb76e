#include "room/storage/limits.hpp"
#include "room/storage/tables.hpp"
#include "schemas/events_generated.h"

namespace fulcrum::storage {
namespace {

std::uint64_t last_number(const std::vector<Event>& events) {
    return events.empty() ? 0 : events.back().number;
}

void read_batch(const Bytes& part, StoredEvents& log) {
    KnownShapes shapes;
    TableReader r(part, shapes);
    const auto& in = r.root<stored::EventBatch>(stored::EventBatchIdentifier());
    std::vector<Event> events = read_events(r, in.events(), last_number(log.events));
    log.status = {in.written_at(), in.delivered(), in.ended(),
                  known<LogStage>(in.stage(), "stage")};
    std::ranges::move(events, std::back_inserter(log.events));
}

}  // namespace

Offset<List<stored::Event>> write_events(TableWriter& w, const std::vector<Event>& events) {
    return w.list(events, [&](const Event& event) {
        const auto& [number, importance, json] = event;
        return stored::CreateEvent(w.out, number, static_cast<stored::Worth>(importance),
                                   w.text(json));
    });
}

std::vector<Event> read_events(TableReader& r, const List<stored::Event>* in, std::uint64_t after) {
    return r.list(in, [&](const stored::Event& event) {
        require(event.number() > after && event.number() <= max_count, "events",
                "are out of order");
        after = event.number();
        return Event{after, known<Importance>(event.worth(), "events.importance"),
                     r.text(event.json())};
    });
}

Result<Bytes> encode_events(const std::vector<Event>& events, const LogStatus& status) {
    return as_result([&] {
        const auto& [written_at, delivered, ended, stage] = status;
        TableWriter w;
        const auto root =
            stored::CreateEventBatch(w.out, write_events(w, events), written_at, delivered, ended,
                                     static_cast<stored::LogStage>(stage));
        return pack(w.finish(root, stored::EventBatchIdentifier()));
    });
}

Result<StoredEvents> decode_events(ByteView file) {
    const Result<ByteView> parts = skip_header(file, FileKind::events);
    if (!parts) return parts.error();
    return as_result([&] {
        StoredEvents log;
        ByteView rest = parts.value();
        for (Unpacked part; (part = unpack(rest)).fault == Unpacked::Fault::none;) {
            read_batch(part.contents, log);
        }
        log.whole_bytes = file.size() - rest.size();
        log.status.delivered = std::min(log.status.delivered, last_number(log.events));
        return log;
    });
}

}  // namespace fulcrum::storage
