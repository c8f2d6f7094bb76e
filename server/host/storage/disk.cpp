#include "host/storage/disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <mutex>

#include <fulcrum/host/mapped_file.hpp>
#include <fulcrum/scene/load.hpp>

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;

Error last_error(const fs::path& path) {
    return {path.string(), std::generic_category().message(errno)};
}

}  // namespace

Result<File> File::open(const fs::path& path, int flags) {
    const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0) return last_error(path);
    return File(descriptor, path);
}

Result<File> File::create(const fs::path& path) {
    if (const Status removed = remove_file(path); !removed) return removed.error();
    return open(path, O_WRONLY | O_CREAT | O_EXCL);
}

Result<File> File::open_to_read(const fs::path& path) {
    // Opening a pipe would otherwise wait for a writer.
    return open(path, O_RDONLY | O_NONBLOCK);
}

Result<File> File::open_at(const fs::path& path, std::uint64_t size) {
    Result<File> file = open(path, O_WRONLY | O_APPEND | O_NONBLOCK);
    if (file && ftruncate(file->descriptor_, static_cast<off_t>(size)) != 0)
        return last_error(path);
    return file;
}

File::~File() {
    if (descriptor_ >= 0) close(descriptor_);
}

Status File::append(ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return last_error(path_);
        if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    return {};
}

Status File::sync() {
    // Some file systems have no way to sync a folder.
    if (fsync(descriptor_) == 0 || errno == EINVAL) return {};
    return last_error(path_);
}

bool File::try_lock() const {
    // One that cannot lock at all is used without.
    return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

Result<MappedFile> MappedFile::open(const fs::path& path) {
    const Result<File> file = File::open_to_read(path);
    if (!file) return file.error();
    struct stat facts{};
    if (fstat(file->descriptor(), &facts) != 0) return last_error(path);
    if (!S_ISREG(facts.st_mode)) return Error{path.string(), "is not a regular file"};
    const auto size = static_cast<std::size_t>(facts.st_size);
    if (size == 0) return MappedFile({});
    const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file->descriptor(), 0);
    if (start == MAP_FAILED) return last_error(path);
    return MappedFile({static_cast<const std::uint8_t*>(start), size});
}

MappedFile::~MappedFile() {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it only gives the address back.
    if (!bytes_.empty()) munmap(const_cast<std::uint8_t*>(bytes_.data()), bytes_.size());
}

Status write_synced(const fs::path& path, ByteView bytes) {
    Result<File> file = File::create(path);
    if (!file) return file.error();
    Status status = file->append(bytes);
    if (status) status = file->sync();
    if (!status) unlink(path.c_str());
    return status;
}

Status move_file(const fs::path& from, const fs::path& to) {
    if (rename(from.c_str(), to.c_str()) == 0) return {};
    const Error error = last_error(from);
    std::error_code ignored;
    return fs::symlink_status(from, ignored).type() == fs::file_type::not_found ? Status() : error;
}

Status remove_file(const fs::path& path) {
    return unlink(path.c_str()) == 0 || errno == ENOENT ? Status() : last_error(path);
}

Status sync_folder(const fs::path& folder) {
    Result<File> opened = File::open_to_read(folder);
    return opened ? opened->sync() : opened.error();
}

bool is_out_of_space(const Status& status) {
    const std::error_category& system = std::generic_category();
    return !status && (status.error().cause == system.message(ENOSPC) ||
                       status.error().cause == system.message(EDQUOT));
}

bool SystemDisk::has(const Path& file) {
    std::error_code ignored;
    return fs::symlink_status(file, ignored).type() != fs::file_type::not_found;
}

Result<std::vector<fs::path>> SystemDisk::list(const Path& folder) {
    std::vector<Path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        paths.push_back(entry->path());
    }
    if (error) return Error{folder.string(), error.message()};
    return paths;
}

Result<std::string> SystemDisk::read(const Path& file) {
    return read_file(file);
}

Status SystemDisk::write(const Path& file, ByteView bytes) {
    return with_space(bytes.size(), [&] { return write_synced(file, bytes); });
}

Status SystemDisk::write_at(const Path& file, std::uint64_t offset, ByteView bytes, Sync sync) {
    return with_space(bytes.size(), [&]() -> Status {
        Result<File> opened = File::open_at(file, offset);
        if (!opened) return opened.error();
        const Status written = opened->append(bytes);
        return written && sync == Sync::yes ? opened->sync() : written;
    });
}

Status SystemDisk::make_folder(const Path& folder) {
    return with_space(1, [&]() -> Status {
        std::error_code error;
        if (fs::create_directory(folder, error)) return sync_folder(folder.parent_path());
        return error ? Error{folder.string(), error.message()} : Status();
    });
}

Status SystemDisk::with_space(std::uint64_t bytes, const std::function<Status()>& work) const {
    Status status = work();
    while (is_out_of_space(status) && make_space_(bytes)) status = work();
    return status;
}

std::string time_stamp() {
    static std::mutex mutex;
    static std::int64_t last = 0;  // ms
    const std::scoped_lock lock(mutex);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    last = std::max<std::int64_t>(last + 1, now / std::chrono::milliseconds(1));

    const std::time_t seconds = last / 1000;
    std::tm calendar{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y%m%dT%H%M%S.", gmtime_r(&seconds, &calendar));
    return text.data() + std::to_string(1000 + last % 1000).substr(1) + 'Z';
}

}  // namespace fulcrum::host
