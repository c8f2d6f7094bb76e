#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>

#include "room/storage/tables.hpp"

namespace fulcrum::storage {

Result<std::uint64_t> digest_of(Scene scene) {
    return as_result([&] {
        // A prefab is stored with all its bodies and joints, and no scene can give one this name.
        scene.prefabs[std::string(1, '\0')] = std::exchange(scene.contents, {});
        scene.origin.clear();
        TableWriter w;
        (void)wire::write(w.out, scene.world);
        const Bytes tables = w.finish(write_scene(w, scene), stored::CheckpointIdentifier());
        const protocol::Key digest = protocol::sha256({tables});
        return ByteReader(digest).read<std::uint64_t>() | 1U;
    });
}

std::uint64_t digest_of(const RulesFile& script) {
    protocol::Key digest = protocol::sha256({as_bytes(script.source)});
    for (const auto& [file, source] : script.modules)
        digest = protocol::sha256({digest, as_bytes(file), as_bytes("\n"), as_bytes(source)});
    return ByteReader(digest).read<std::uint64_t>();
}

}  // namespace fulcrum::storage
