#include <fulcrum/room/storage/container.hpp>

#include <zstd.h>

#include <memory>

#include <fulcrum/base/byte_io.hpp>

#include "room/storage/limits.hpp"

namespace fulcrum::storage {
namespace {

constexpr std::size_t header_size = 32;
constexpr std::size_t max_frame_header_size = 18;
constexpr int compression_level = 3;
/// A frame that asks for a larger window is not ours. Level 3 takes 2^21 bytes at most.
constexpr int max_window_log = 24;

std::string name_of(FileKind kind) {
    if (kind == FileKind::events) return "event log";
    return kind == FileKind::checkpoint ? "checkpoint" : "recording";
}

/// All of the header but the version.
Bytes signature(FileKind kind) {
    Bytes bytes(header_size - sizeof format_version);
    ByteWriter out(bytes);
    out.write(std::uint32_t{ZSTD_MAGIC_SKIPPABLE_START});
    out.write(std::uint32_t{header_size - 8});
    out.put(as_bytes("fulcrum " + name_of(kind)));
    return bytes;
}

bool starts_with(ByteView bytes, ByteView start) {
    return bytes.size() >= start.size() && std::ranges::equal(bytes.first(start.size()), start);
}

/// The library also takes frames with no checksum (RFC 8878, section 3.1.1.1.1.5), and skips some.
bool is_checked_frame(ByteView bytes) {
    ByteReader in(bytes);
    return in.read<std::uint32_t>() == ZSTD_MAGICNUMBER && (in.read<std::uint8_t>() & 4U) != 0;
}

}  // namespace

Bytes file_header(FileKind kind) {
    Bytes header = signature(kind);
    header.resize(header_size);
    ByteWriter(std::span(header).last(sizeof format_version)).write(format_version);
    return header;
}

Result<ByteView> skip_header(ByteView file, FileKind kind) {
    const Bytes wanted = signature(kind);
    if (file.size() < header_size && starts_with(file_header(kind), file)) {
        return Error{"", file.empty() ? "is empty" : "is cut short"};
    }
    if (file.size() < header_size || !starts_with(file, wanted)) {
        const auto other = kind == FileKind::recording ? FileKind::checkpoint : FileKind::recording;
        return Error{"", kind != FileKind::events && starts_with(file, signature(other))
                             ? "is a " + name_of(other) + ", not a " + name_of(kind)
                             : "is not a Fulcrum " + name_of(kind)};
    }
    ByteReader in(file.subspan(wanted.size()));
    if (const auto version = in.read<std::uint32_t>(); version < 1 || version > format_version) {
        return Error{"", "is of format " + std::to_string(version) +
                             ", and this release reads up to format " +
                             std::to_string(format_version)};
    }
    return in.rest();
}

Bytes pack(ByteView contents) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                       ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compression_level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    Bytes frame(ZSTD_compressBound(contents.size()));
    const std::size_t size =
        ZSTD_compress2(context.get(), frame.data(), frame.size(), contents.data(), contents.size());
    if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

Unpacked unpack(ByteView& rest) {
    using Fault = Unpacked::Fault;
    if (rest.size() < 5) return {Fault::cut_short};
    if (!is_checked_frame(rest)) return {Fault::damaged};
    const unsigned long long size = ZSTD_getFrameContentSize(rest.data(), rest.size());
    if (size > max_part_bytes) {
        return {rest.size() < max_frame_header_size ? Fault::cut_short : Fault::damaged};
    }
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                       ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, max_window_log);

    // The buffer grows with what comes out, so that a false size cannot claim memory.
    Bytes contents;
    ZSTD_inBuffer in{rest.data(), rest.size(), 0};
    for (std::size_t filled = 0; filled <= size;) {
        contents.resize(filled + ZSTD_BLOCKSIZE_MAX);
        ZSTD_outBuffer out{contents.data(), contents.size(), filled};
        const std::size_t left = ZSTD_decompressStream(context.get(), &out, &in);
        if (ZSTD_isError(left) != 0) break;
        filled = out.pos;
        if (left == 0) {
            contents.resize(filled);
            rest = rest.subspan(in.pos);
            return {Fault::none, std::move(contents)};
        }
        if (in.pos == in.size && out.pos < out.size) return {Fault::cut_short};
    }
    return {Fault::damaged};
}

}  // namespace fulcrum::storage
