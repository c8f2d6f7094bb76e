// What each kind of file is made of: a header, then parts. Each part is a Zstandard frame with a
// checksum, and the header is a skippable frame, so `zstd -d` gives the parts' contents.
#pragma once

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/base/result.hpp>

namespace fulcrum::storage {

enum class FileKind : std::uint8_t { checkpoint, recording, events };

/// It rises only if an earlier release would misread a file, and not for a field that it can skip.
inline constexpr std::uint32_t format_version = 1;

[[nodiscard]] Bytes file_header(FileKind kind);
/// Gives the rest of the file.
Result<ByteView> skip_header(ByteView file, FileKind kind);

[[nodiscard]] Bytes pack(ByteView contents);

struct Unpacked {
    enum class Fault : std::uint8_t { none, cut_short, damaged };

    Fault fault = Fault::none;
    Bytes contents;
};

/// Takes one part off the front of `rest`, if it is whole.
[[nodiscard]] Unpacked unpack(ByteView& rest);

}  // namespace fulcrum::storage
