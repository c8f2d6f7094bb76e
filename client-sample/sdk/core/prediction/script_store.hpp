#pragma once

#include <deque>
#include <map>

#include <fulcrum/client/types.hpp>
#include <fulcrum/scripted/program.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::client {

struct ScriptSource {
    std::uint64_t hash = 0;
    std::string file, text;
    /// Empty until it is first needed.
    std::optional<Result<std::shared_ptr<scripted::Program>>> program;
};

/// That of one body. A change makes another.
struct BodyScript {
    BodyId body{};
    std::shared_ptr<ScriptSource> source;
    Bytes params;
};

struct ScriptPrefab {
    std::uint32_t number = 0;  ///< From 1, in the order of arrival.
    BodyDef def;
    ClientBody looks;
};

/// What a predicting client has been told, reliably, of its own bodies' scripts.
class ScriptStore {
public:
    /// Fails on what cannot be read.
    Status receive(const fb::Update& update);

    // These give null if there is none. A prefab lasts as long as the store.
    [[nodiscard]] std::shared_ptr<const BodyScript> script(BodyId body) const;
    [[nodiscard]] const ScriptPrefab* prefab(std::string_view name) const;

    [[nodiscard]] std::size_t footprint() const { return prefab_bytes_; }

private:
    Status add(const fb::BodyScript& in);
    Status add(const fb::ScriptPrefab& in);

    std::deque<std::shared_ptr<ScriptSource>> sources_;  ///< The oldest first, as are the next.
    std::vector<std::shared_ptr<const BodyScript>> scripts_;
    std::map<std::string, ScriptPrefab, std::less<>> prefabs_;
    std::size_t prefab_bytes_ = 0;
};

}  // namespace fulcrum::client
