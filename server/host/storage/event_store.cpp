#include "host/storage/event_store.hpp"

#include <algorithm>

#include <fulcrum/host/log.hpp>

#include "host/limits.hpp"
#include "host/storage/data_folder.hpp"

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;
using storage::LogStage;

constexpr const char* events_ending = ".events";
constexpr const char* partial_events = ".partial";

std::int64_t microseconds_now() {
    return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

}  // namespace

EventFile::EventFile(const Volume& volume, std::shared_ptr<EventLog> log,
                     const storage::LogStatus& status, std::uint64_t size)
    : volume_(volume),
      log_(std::move(log)),
      path_(volume.folder / DataFolder::events /
            (log_->room() + '-' + std::to_string(log_->id()) + events_ending)),
      status_(status),
      size_(size),
      written_(size == 0 ? 0 : log_->latest().number) {}

Status EventFile::create() {
    return size_ == 0 ? replace(written_, status_) : Status();
}

std::vector<storage::Event> EventFile::unwritten(std::uint64_t last) const {
    return log_->between(written_, last);
}

Status EventFile::write(std::uint64_t last, LogStage stage) {
    if (last <= written_ && stage == status_.stage) return {};
    storage::LogStatus status = status_;
    status.stage = stage;
    status.delivered = std::min(log_->taken(), std::max(last, written_));
    if (last > written_) {
        status.written_at = microseconds_now();
        status.ended = log_->ends_at(last);
    }
    last = std::max(last, written_);
    // The log forgets its oldest events, and this is when the file does.
    if (size_ == 0 || size_ > std::max<std::uint64_t>(max_event_file_bytes, 2 * fresh_size_)) {
        return replace(last, status);
    }
    Status appended = append(unwritten(last), status, Disk::Sync::yes);
    if (appended) written_ = last;
    return appended;
}

void EventFile::note_delivered(std::uint64_t number) {
    status_.delivered = number;
    if (size_ > 0) (void)append({}, status_, Disk::Sync::no);
}

void EventFile::remove() {
    if (const Status removed = volume_.disk.remove(path_); !removed) {
        host::log(LogLevel::warning, "its old events stay: " + removed.error().message(),
                  log_->room());
    }
}

void EventFile::set_aside() {
    const Error why{"", "has unread results, and closed rooms' events have filled their memory"};
    if (const Status moved = volume_.set_aside(path_, log_->room(), why); !moved) {
        host::log(LogLevel::error, moved.error().message(), log_->room());
    }
}

Status EventFile::append(const std::vector<storage::Event>& events,
                         const storage::LogStatus& status, Disk::Sync sync) {
    const Result<Bytes> part = storage::encode_events(events, status);
    if (!part) return part.error();
    if (Status done = volume_.disk.write_at(path_, size_, part.value(), sync); !done) return done;
    size_ += part->size();
    status_ = status;
    return {};
}

Status EventFile::replace(std::uint64_t last, const storage::LogStatus& status) {
    const Result<Bytes> part = storage::encode_events(log_->between(0, last), status);
    if (!part) return part.error();
    Bytes bytes = storage::file_header(storage::FileKind::events);
    fulcrum::append(bytes, part.value());
    const fs::path draft = fs::path(path_).replace_extension(partial_events);
    Status done = volume_.disk.write(draft, bytes);
    if (done) done = volume_.disk.move(draft, path_);
    if (!done) return done;
    // Until the folder is synced, a power cut could leave either file, so neither can be added to.
    size_ = 0;
    if (done = volume_.disk.sync(path_.parent_path()); !done) return done;
    size_ = fresh_size_ = bytes.size();
    status_ = status;
    written_ = last;
    return {};
}

Status EventStore::load() {
    const Result<std::vector<fs::path>> paths =
        volume_.disk.list(volume_.folder / DataFolder::events);
    if (!paths) return paths.error();
    for (const fs::path& path : paths.value()) {
        const std::string stem = path.stem().string();
        const std::size_t dash = stem.rfind('-');
        const std::optional<Cursor> start = Cursor::parse(stem.substr(dash + 1) + "-0");
        if (dash == std::string::npos || !start) continue;
        if (path.extension() == partial_events) (void)volume_.disk.remove(path);
        if (path.extension() != events_ending) continue;

        const Key key{stem.substr(0, dash), start->log};
        const Status loaded = without_throwing([&] { return load(path, key); });
        if (loaded) continue;
        if (Status moved = volume_.set_aside(path, key.first, loaded.error()); !moved) return moved;
    }
    return {};
}

Status EventStore::load(const fs::path& path, const Key& key) {
    const Result<std::string> bytes = volume_.disk.read(path);
    if (!bytes) return Error{"", bytes.error().cause};
    Result<storage::StoredEvents> stored = storage::decode_events(as_bytes(bytes.value()));
    if (!stored) return stored.error();
    if (stored->whole_bytes < bytes->size()) {
        log(LogLevel::warning,
            path.string() + ": is cut off or damaged after byte " +
                std::to_string(stored->whole_bytes),
            key.first);
    }
    // What the last process wrote and did not sync is about to be shown.
    if (Status synced = volume_.disk.sync(path); !synced) return synced;

    const auto log = std::make_shared<EventLog>(key.first, key.second);
    log->hold();
    log->mark_taken(stored->status.delivered);
    log->restore(stored->events, 0, stored->status.ended);
    log->show(log->latest().number);
    loaded_[key] = std::make_shared<EventFile>(volume_, log, stored->status, stored->whole_bytes);
    return {};
}

bool EventStore::has_ended(const std::string& room, const storage::Hosting& hosting) const {
    const auto found = loaded_.find({room, hosting.event_log});
    return found != loaded_.end() && found->second->status().stage == LogStage::closing &&
           found->second->log()->latest().number > hosting.last_event;
}

std::shared_ptr<EventLog> EventStore::resume(const std::string& room,
                                             const storage::Hosting& hosting, std::uint64_t tick) {
    // A checkpoint that has been put back by hand starts a new log, or ids could be given twice.
    const auto found = loaded_.find({room, hosting.event_log});
    if (found == loaded_.end() || found->second->status().stage == LogStage::closed) return {};
    const std::shared_ptr<EventLog> log = found->second->log();
    files_.insert(loaded_.extract(found));

    JsonObject details;
    if (log->latest().number > hosting.last_event) {
        details.add("undone_after", log->cursor_at(hosting.last_event).text());
    }
    log->restore(hosting.events, hosting.last_event, false);
    log->add(Importance::milestone, "room_restored", tick, details);
    return log;
}

std::vector<EventStore::Closed> EventStore::close_others() {
    std::multimap<std::int64_t, std::shared_ptr<EventLog>> by_time;
    for (const auto& [key, file] : std::exchange(loaded_, {})) {
        EventLog& events = *file->log();
        if (events.latest().number == 0) {
            file->remove();
            continue;
        }
        if (!file->status().ended) {
            events.end(Importance::milestone, {},
                       JsonObject()
                           .add("code", to_string(CloseCode::internal_error))
                           .add("reason", "the room did not come back after a restart")
                           .add("properties", last_properties_[key]));
        }
        const std::uint64_t last = events.latest().number;
        const Status written = file->write(last, LogStage::closed);
        if (!written) {
            log(LogLevel::error, "its events stay unfinished: " + written.error().message(),
                key.first);
        }
        events.seal();
        events.show(last);
        files_[key] = file;
        by_time.emplace(file->status().written_at, file->log());
    }
    std::vector<Closed> closed;
    const std::int64_t now = microseconds_now();
    const std::int64_t longest = max_event_retention / std::chrono::microseconds(1);
    for (const auto& [time, events] : by_time) {
        closed.push_back(
            {events, std::chrono::microseconds(now - std::clamp(time, now - longest, now))});
    }
    return closed;
}

std::shared_ptr<EventFile> EventStore::file_for(const std::shared_ptr<EventLog>& log) {
    std::shared_ptr<EventFile>& file = files_[{log->room(), log->id()}];
    if (!file) {
        log->hold();
        file = std::make_shared<EventFile>(volume_, log);
    }
    return file;
}

void EventStore::note_delivered(const EventLog& log, std::uint64_t number) {
    const auto found = files_.find({log.room(), log.id()});
    if (found == files_.end()) return;
    volume_.post(log.room(), [file = found->second, number] { file->note_delivered(number); });
}

void EventStore::remove(const EventLog& log) {
    if (const auto entry = files_.extract({log.room(), log.id()})) {
        volume_.post(log.room(), [file = entry.mapped()] { file->remove(); });
    }
}

void EventStore::set_aside(const EventLog& log) {
    if (const auto entry = files_.extract({log.room(), log.id()})) {
        volume_.post(log.room(), [file = entry.mapped()] { file->set_aside(); });
    }
}

}  // namespace fulcrum::host
