#include "client-sample/sdk/core/prediction/script_store.hpp"

#include <algorithm>

#include <fulcrum/wire/definitions.hpp>
#include <fulcrum/wire/shapes.hpp>

#include "client-sample/sdk/core/prediction/limits.hpp"
#include "client-sample/sdk/core/replica/footprint.hpp"

namespace fulcrum::client {

Status ScriptStore::receive(const fb::Update& update) {
    Status status;
    const auto take = [&](const auto& in) {
        if (status) status = add(in);
    };
    wire::for_each(update.prefabs(), take);
    wire::for_each(update.scripts(), take);
    return status;
}

Status ScriptStore::add(const fb::BodyScript& in) {
    if (in.source()) {
        if (sources_.size() == wire::kept_sources) sources_.pop_front();
        sources_.push_back(std::make_shared<ScriptSource>(
            ScriptSource{in.hash(), wire::read(in.file()), wire::read(in.source())}));
    }
    BodyScript script{wire::read(in.body())};
    for (const std::shared_ptr<ScriptSource>& source : sources_) {
        if (source->hash == in.hash()) script.source = source;
    }
    if (!script.source) return Error{"script", "names a source that was never sent"};
    if (in.params()) script.params.assign(in.params()->begin(), in.params()->end());
    if (script.params.size() > scripted::max_params_bytes) return Error{"params", "are too large"};

    std::erase_if(scripts_, [&](const auto& old) { return old->body.index == script.body.index; });
    if (scripts_.size() == max_own_scripts) scripts_.erase(scripts_.begin());
    scripts_.push_back(std::make_shared<const BodyScript>(std::move(script)));
    return {};
}

Status ScriptStore::add(const fb::ScriptPrefab& in) {
    std::string name = wire::read(in.prefab());
    if (prefabs_.size() == max_script_prefabs || prefabs_.contains(name)) return {};
    const Bytes encoded(in.shape()->bytes()->begin(), in.shape()->bytes()->end());
    const Result<Shape> shape = wire::decode_shape(encoded);
    if (!shape) return {};  // It may be of a later version's kind.
    Result<BodyDef> def = wire::read(*in.physics(), shape.value());
    if (!def) return def.error();
    def->important = def->contact_events = false;

    ClientBody looks;
    looks.name = wire::read(in.name());
    looks.extras = wire::read(in.extras());
    looks.sensor = def->sensor;
    looks.shape_hash = in.shape()->hash();
    looks.shape = std::make_shared<const Shape>(shape.value());
    looks.model = wire::read(in.model());
    prefab_bytes_ += name.size() + looks.name.size() + looks.extras.size() + 3 * encoded.size() +
                     footprint_of(looks.model);
    const auto number = static_cast<std::uint32_t>(prefabs_.size() + 1);
    prefabs_.emplace(std::move(name),
                     ScriptPrefab{number, std::move(def).value(), std::move(looks)});
    return {};
}

std::shared_ptr<const BodyScript> ScriptStore::script(BodyId body) const {
    for (const std::shared_ptr<const BodyScript>& one : scripts_) {
        if (one->body == body) return one;
    }
    return nullptr;
}

const ScriptPrefab* ScriptStore::prefab(std::string_view name) const {
    const auto found = prefabs_.find(name);
    return found == prefabs_.end() ? nullptr : &found->second;
}

}  // namespace fulcrum::client
