// Files that last through a crash. An error's field is the path, and its cause the system's words.
#pragma once

#include <filesystem>
#include <utility>

#include <fulcrum/physics/result.hpp>

#include "protocol/bytes.hpp"

namespace fulcrum::host {

class File {
public:
    /// Empty, and only for the server's own user to read. It replaces any file of that name.
    static Result<File> create(const std::filesystem::path& path);
    static Result<File> open_to_read(const std::filesystem::path& path);

    File(File&& other) noexcept
        : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}
    File& operator=(File&&) = delete;
    ~File();

    Status append(protocol::ByteView bytes);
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

/// A file's bytes, read as they are needed, so it may be larger than memory.
class MappedFile {
public:
    static Result<MappedFile> open(const std::filesystem::path& path);
    MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    MappedFile& operator=(MappedFile&&) = delete;
    ~MappedFile();

    [[nodiscard]] protocol::ByteView bytes() const { return bytes_; }

private:
    explicit MappedFile(protocol::ByteView bytes) : bytes_(bytes) {}

    protocol::ByteView bytes_;
};

/// Writes a whole file and syncs it, or on failure leaves none.
Status write_synced(const std::filesystem::path& path, protocol::ByteView bytes);
// For these two, a file that is not there is no error.
Status move_file(const std::filesystem::path& from, const std::filesystem::path& to);
Status remove_file(const std::filesystem::path& path);
/// Returns once the disk has the folder's new, moved and removed names.
Status sync_folder(const std::filesystem::path& folder);

/// The time in UTC, as in "20260131T235959.123Z". No two calls give the same, so it can name a
/// file.
[[nodiscard]] std::string time_stamp();

}  // namespace fulcrum::host
