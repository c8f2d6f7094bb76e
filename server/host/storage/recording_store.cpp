#include "host/storage/recording_store.hpp"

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

RecordingStore::RecordingStore(fs::path data, std::uint64_t quota, Metrics& metrics)
    : data_(std::move(data)),
      folder_(data_ / DataFolder::recordings),
      quota_(quota),
      metrics_(metrics) {}

template <class Work>
void RecordingStore::attempt(RecordingFile& recording, const Work& work) {
    if (!recording.status_) return;
    recording.status_ = without_throwing(work);
    if (recording.status_) return;
    recording.failed_ = true;
    ++metrics_.recording_failures;
    log(LogLevel::error, "stopped recording: " + recording.status_.error().message(),
        recording.room_);
    close(recording);
    if (recording.bytes_ == 0) (void)remove_file(data_ / recording.file_);
    used_.reset();
}

std::shared_ptr<RecordingFile> RecordingStore::start(storage::Checkpoint opening, OnStored done) {
    const std::string room = opening.state.def().name;
    auto recording = std::make_shared<RecordingFile>(
        room, std::string(DataFolder::recordings) + '/' + room + '-' + time_stamp() + ending);
    thread_.post([this, recording, opening = std::move(opening), done = std::move(done)] {
        attempt(*recording, [&]() -> Status {
            const auto bytes = storage::encode(opening, storage::FileKind::recording);
            if (!bytes) return bytes.error();
            Result<File> file = File::create(data_ / recording->file_);
            if (!file) return file.error();
            recording->open_.emplace(std::move(file).value());
            open_files_[data_ / recording->file_] = recording;
            open_count_ = open_files_.size();
            return write(*recording, bytes.value());
        });
        if (done) done(outcome_of(*recording, opening.tick()));
    });
    return recording;
}

void RecordingStore::append(const std::shared_ptr<RecordingFile>& recording,
                            Result<Bytes> stretch) {
    if (recording->failed_) return;
    if (stretch && backlog_ > max_recording_backlog) stretch = Error{"", "the disk cannot keep up"};
    const std::size_t size = stretch ? stretch->size() : 0;
    if (!stretch) recording->failed_ = true;
    backlog_ += size;
    thread_.post([this, recording, size, stretch = std::move(stretch)] {
        attempt(*recording, [&] {
            return stretch ? write(*recording, storage::pack(stretch.value())) : stretch.error();
        });
        backlog_ -= size;
    });
}

void RecordingStore::finish(const std::shared_ptr<RecordingFile>& recording, std::uint64_t tick,
                            OnStored done) {
    thread_.post([this, recording, tick, done = std::move(done)] {
        attempt(*recording, [&] {
            const Status synced = recording->open_->sync();
            return synced ? sync_folder(folder_) : synced;
        });
        close(*recording);
        if (done) done(outcome_of(*recording, tick));
    });
}

Status RecordingStore::write(RecordingFile& recording, ByteView bytes) {
    Status status = make_room(bytes.size());
    if (status) status = recording.open_->append(bytes);
    if (!status) return status;
    *used_ += bytes.size();
    if (recording.bytes_ > 0) recording.stretch_bytes_ += bytes.size();
    recording.bytes_ += bytes.size();
    metrics_.recorded_bytes += bytes.size();
    return {};
}

Status RecordingStore::make_room(std::uint64_t size) {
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

bool RecordingStore::free_space(std::uint64_t bytes) {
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

bool RecordingStore::delete_oldest(std::uint64_t bytes) {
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
        const std::shared_ptr<RecordingFile> recording = open->second;
        attempt(*recording, []() -> Status { return Error{"", "a checkpoint needs its space"}; });
    }
    if (!remove_file(oldest)) return false;
    used_.reset();
    log(LogLevel::warning, "deleted " + oldest.string() + ", as the disk is full");
    return true;
}

void RecordingStore::close(RecordingFile& recording) {
    recording.open_.reset();
    open_files_.erase(data_ / recording.file_);
    open_count_ = open_files_.size();
}

Result<Stored> RecordingStore::outcome_of(const RecordingFile& recording, std::uint64_t tick) {
    if (!recording.status_) return recording.status_.error();
    return Stored{recording.file_, tick, recording.bytes_};
}

}  // namespace fulcrum::host
