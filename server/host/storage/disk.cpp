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

File::~File() {
    if (descriptor_ >= 0) close(descriptor_);
}

Status File::append(protocol::ByteView bytes) {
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

Status write_synced(const fs::path& path, protocol::ByteView bytes) {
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
