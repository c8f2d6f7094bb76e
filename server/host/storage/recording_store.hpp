#pragma once

#include "host/storage/checkpoint_store.hpp"
#include "host/storage/disk_thread.hpp"

namespace fulcrum::host {

/// One recording's file.
class RecordingFile {
public:
    RecordingFile(std::string room, std::string file)
        : room_(std::move(room)), file_(std::move(file)) {}

    /// Within the data folder.
    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
    /// Of those, what came after the room as the recording found it.
    [[nodiscard]] std::uint64_t stretch_bytes() const { return stretch_bytes_; }
    /// It takes no more, and the log has said why.
    [[nodiscard]] bool has_failed() const { return failed_; }

private:
    friend class RecordingStore;

    const std::string room_, file_;
    std::atomic<std::uint64_t> bytes_{0}, stretch_bytes_{0};
    std::atomic<bool> failed_{false};
    // For the store's thread alone.
    std::optional<File> open_;
    Status status_;
};

/// The recordings, within their quota. They are compressed and written on a thread of its own, in
/// the order asked, and `done` is called there.
class RecordingStore {
public:
    RecordingStore(std::filesystem::path data, std::uint64_t quota, Metrics& metrics);

    std::shared_ptr<RecordingFile> start(storage::Checkpoint opening, OnStored done);
    void append(const std::shared_ptr<RecordingFile>& recording, Result<Bytes> stretch);
    /// Syncs the file, and lets the quota delete it. `tick` is only for `done`.
    void finish(const std::shared_ptr<RecordingFile>& recording, std::uint64_t tick, OnStored done);

    /// Calls `done` after all that has been asked so far, with how the recording has fared.
    void then(const std::shared_ptr<RecordingFile>& recording, OnStored done) {
        thread_.post([recording, done = std::move(done)] { done(outcome_of(*recording, 0)); });
    }
    /// On a full disk, deletes the oldest recording, if that and the others would free `bytes`. One
    /// that is under way goes last. It blocks, and is for any thread but the store's.
    bool free_space(std::uint64_t bytes);

    /// Bytes at which a recording should go on in a new file. Those under way then stay within half
    /// of the quota together.
    [[nodiscard]] std::uint64_t file_limit() const { return quota_ / 2 / (open_count_ + 1); }

private:
    template <class Work>
    void attempt(RecordingFile& recording, const Work& work);
    Status write(RecordingFile& recording, ByteView bytes);
    Status make_room(std::uint64_t size);
    bool delete_oldest(std::uint64_t bytes);
    void close(RecordingFile& recording);
    static Result<Stored> outcome_of(const RecordingFile& recording, std::uint64_t tick);

    const std::filesystem::path data_, folder_;
    const std::uint64_t quota_;
    Metrics& metrics_;
    std::atomic<std::size_t> backlog_{0};  ///< Bytes of stretches that wait for the thread.
    std::atomic<std::size_t> open_count_{0};
    // For the store's thread alone.
    std::map<std::filesystem::path, std::shared_ptr<RecordingFile>> open_files_;
    std::optional<std::uint64_t> used_;  ///< Too high, if someone has taken files away.
    DiskThread thread_;
};

}  // namespace fulcrum::host
