#pragma once

#include <filesystem>
#include <utility>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/base/result.hpp>

namespace fulcrum::host {

/// A file's bytes, read as they are needed, so it may be larger than memory.
class MappedFile {
public:
    static Result<MappedFile> open(const std::filesystem::path& path);
    MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    MappedFile& operator=(MappedFile&&) = delete;
    ~MappedFile();

    [[nodiscard]] ByteView bytes() const { return bytes_; }

private:
    explicit MappedFile(ByteView bytes) : bytes_(bytes) {}

    ByteView bytes_;
};

}  // namespace fulcrum::host
