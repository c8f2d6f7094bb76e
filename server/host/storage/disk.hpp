// Files that last through a crash. An error's field is the path, and its cause the system's words.
#pragma once

#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/base/result.hpp>

namespace fulcrum::host {

class File {
public:
    /// Empty, and only for the server's own user to read. It replaces any file of that name.
    static Result<File> create(const std::filesystem::path& path);
    static Result<File> open_to_read(const std::filesystem::path& path);
    /// Cuts the file to `size`, and goes on from there.
    static Result<File> open_at(const std::filesystem::path& path, std::uint64_t size);

    File(File&& other) noexcept
        : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}
    File& operator=(File&&) = delete;
    ~File();

    Status append(ByteView bytes);
    /// Returns once the disk has it.
    Status sync();
    /// Until it is closed. False if another process has it locked.
    [[nodiscard]] bool try_lock() const;
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    File(int descriptor, std::filesystem::path path)
        : descriptor_(descriptor), path_(std::move(path)) {}
    static Result<File> open(const std::filesystem::path& path, int flags);

    int descriptor_;
    std::filesystem::path path_;
};

/// Writes a whole file and syncs it, or on failure leaves none.
Status write_synced(const std::filesystem::path& path, ByteView bytes);
// For these two, a file that is not there is no error.
Status move_file(const std::filesystem::path& from, const std::filesystem::path& to);
Status remove_file(const std::filesystem::path& path);
/// Returns once the disk has the folder's new, moved and removed names.
Status sync_folder(const std::filesystem::path& folder);

/// The disk is full, or the user's quota of it.
[[nodiscard]] bool is_out_of_space(const Status& status);

/// What checkpoints and events need of a file system. The simulation has one that loses power.
class Disk {
public:
    using Path = std::filesystem::path;
    enum class Sync : std::uint8_t { no, yes };

    virtual ~Disk() = default;

    [[nodiscard]] virtual bool has(const Path& file) = 0;
    virtual Result<std::vector<Path>> list(const Path& folder) = 0;
    virtual Result<std::string> read(const Path& file) = 0;
    /// As `write_synced`.
    virtual Status write(const Path& file, ByteView bytes) = 0;
    /// Replaces all of a file from `offset` on.
    virtual Status write_at(const Path& file, std::uint64_t offset, ByteView bytes, Sync sync) = 0;
    virtual Status make_folder(const Path& folder) = 0;
    // As `move_file` and `remove_file`.
    virtual Status move(const Path& from, const Path& to) = 0;
    virtual Status remove(const Path& file) = 0;
    /// Returns once the disk has a file's bytes, or a folder's names.
    virtual Status sync(const Path& path) = 0;
};

class SystemDisk final : public Disk {
public:
    /// When the disk is full, a write is tried again for as long as `make_space` gives true.
    explicit SystemDisk(std::function<bool(std::uint64_t bytes)> make_space)
        : make_space_(std::move(make_space)) {}

    [[nodiscard]] bool has(const Path& file) override;
    Result<std::vector<Path>> list(const Path& folder) override;
    Result<std::string> read(const Path& file) override;
    Status write(const Path& file, ByteView bytes) override;
    Status write_at(const Path& file, std::uint64_t offset, ByteView bytes, Sync sync) override;
    Status make_folder(const Path& folder) override;
    Status move(const Path& from, const Path& to) override { return move_file(from, to); }
    Status remove(const Path& file) override { return remove_file(file); }
    Status sync(const Path& path) override { return sync_folder(path); }

private:
    Status with_space(std::uint64_t bytes, const std::function<Status()>& work) const;

    const std::function<bool(std::uint64_t)> make_space_;
};

/// The time in UTC, as in "20260131T235959.123Z". No two calls give the same, so it can name a
/// file.
[[nodiscard]] std::string time_stamp();

}  // namespace fulcrum::host
