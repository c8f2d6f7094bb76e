#include "host/storage/recording_shelf.hpp"

#include "host/limits.hpp"
#include "host/storage/data_folder.hpp"

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* ending = ".recording";

struct Listed {
    fs::file_time_type time;
    fs::path path;
    std::uint64_t size = 0;

    friend auto operator<=>(const Listed&, const Listed&) = default;
};

std::vector<Listed> oldest_first(const fs::path& folder) {
    std::vector<Listed> files;
    std::error_code error, gone;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().extension() != ending) continue;
        Listed file{entry->last_write_time(gone), entry->path(), entry->file_size(gone)};
        if (!gone) files.push_back(std::move(file));
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace

RecordingShelf::RecordingShelf(fs::path data, std::uint64_t quota, Metrics& metrics)
    : data_(std::move(data)),
      folder_(data_ / DataFolder::recordings),
      quota_(quota),
      metrics_(metrics) {}

template <class Work>
void RecordingShelf::attempt(Tape& tape, const Work& work) {
    if (!tape.status_) return;
    tape.status_ = without_throwing(work);
    if (tape.status_) return;
    tape.failed_ = true;
    ++metrics_.recording_failures;
    log(LogLevel::error, "stopped recording: " + tape.status_.error().message(), tape.room_);
    close(tape);
    if (tape.bytes_ == 0) (void)remove_file(data_ / tape.file_);
    used_.reset();
}

std::shared_ptr<Tape> RecordingShelf::start(storage::Checkpoint opening, OnStored done) {
    const std::string room = opening.state.def.name;
    auto tape = std::make_shared<Tape>(
        room, std::string(DataFolder::recordings) + '/' + room + '-' + time_stamp() + ending);
    thread_.post([this, tape, opening = std::move(opening), done = std::move(done)] {
        attempt(*tape, [&]() -> Status {
            const auto bytes = storage::encode(opening, storage::FileKind::recording);
            if (!bytes) return bytes.error();
            Result<File> file = File::create(data_ / tape->file_);
            if (!file) return file.error();
            tape->open_.emplace(std::move(file).value());
            open_files_[data_ / tape->file_] = tape;
            open_count_ = open_files_.size();
            return write(*tape, bytes.value());
        });
        if (done) done(outcome_of(*tape, opening.tick()));
    });
    return tape;
}

void RecordingShelf::append(const std::shared_ptr<Tape>& tape, Result<Bytes> stretch) {
    if (tape->failed_) return;
    if (stretch && backlog_ > max_recording_backlog) stretch = Error{"", "the disk cannot keep up"};
    const std::size_t size = stretch ? stretch->size() : 0;
    if (!stretch) tape->failed_ = true;
    backlog_ += size;
    thread_.post([this, tape, size, stretch = std::move(stretch)] {
        attempt(*tape, [&] {
            return stretch ? write(*tape, storage::pack(stretch.value())) : stretch.error();
        });
        backlog_ -= size;
    });
}

void RecordingShelf::finish(const std::shared_ptr<Tape>& tape, std::uint64_t tick, OnStored done) {
    thread_.post([this, tape, tick, done = std::move(done)] {
        attempt(*tape, [&] {
            const Status synced = tape->open_->sync();
            return synced ? sync_folder(folder_) : synced;
        });
        close(*tape);
        if (done) done(outcome_of(*tape, tick));
    });
}

Status RecordingShelf::write(Tape& tape, ByteView bytes) {
    Status status = make_room(bytes.size());
    if (status) status = tape.open_->append(bytes);
    if (!status) return status;
    *used_ += bytes.size();
    if (tape.bytes_ > 0) tape.stretch_bytes_ += bytes.size();
    tape.bytes_ += bytes.size();
    metrics_.recorded_bytes += bytes.size();
    return {};
}

Status RecordingShelf::make_room(std::uint64_t size) {
    if (used_ && *used_ + size <= quota_) return {};
    std::vector<Listed> files = oldest_first(folder_);
    std::uint64_t used = 0, held = 0;
    for (const Listed& file : files) {
        used += file.size;
        if (open_files_.contains(file.path)) held += file.size;
    }
    // Nothing is deleted for the sake of what would not fit even then.
    if (held + size > quota_) files.clear();
    for (const Listed& file : files) {
        if (used + size <= quota_) break;
        if (open_files_.contains(file.path) || !remove_file(file.path)) continue;
        used -= file.size;
        log(LogLevel::info, "deleted " + file.path.string() + ", to keep within --recording-quota");
    }
    used_ = used;
    if (used + size <= quota_) return {};
    return Error{"--recording-quota", "is used up by the recordings under way"};
}

bool RecordingShelf::give_way(std::uint64_t bytes) {
    bool deleted = false;
    thread_.post([&] {
        (void)without_throwing([&] {
            deleted = delete_oldest(bytes);
            return Status();
        });
    });
    thread_.wait();
    return deleted;
}

bool RecordingShelf::delete_oldest(std::uint64_t bytes) {
    std::vector<Listed> files = oldest_first(folder_);
    std::error_code unknown;
    std::uint64_t within_reach = fs::space(folder_, unknown).available;
    if (unknown) within_reach = 0;
    for (const Listed& file : files) within_reach += file.size;
    if (files.empty() || within_reach < bytes) return false;

    std::ranges::stable_partition(files,
                                  [&](auto& file) { return !open_files_.contains(file.path); });
    const fs::path& oldest = files.front().path;
    if (const auto open = open_files_.find(oldest); open != open_files_.end()) {
        const std::shared_ptr<Tape> tape = open->second;
        attempt(*tape, []() -> Status { return Error{"", "a checkpoint needs its space"}; });
    }
    if (!remove_file(oldest)) return false;
    used_.reset();
    log(LogLevel::warning, "deleted " + oldest.string() + ", as the disk is full");
    return true;
}

void RecordingShelf::close(Tape& tape) {
    tape.open_.reset();
    open_files_.erase(data_ / tape.file_);
    open_count_ = open_files_.size();
}

Result<Stored> RecordingShelf::outcome_of(const Tape& tape, std::uint64_t tick) {
    if (!tape.status_) return tape.status_.error();
    return Stored{tape.file_, tick, tape.bytes_};
}

}  // namespace fulcrum::host
