#include <fulcrum/base/text.hpp>
#include <fulcrum/model/ragdoll.hpp>

namespace fulcrum {

Result<const Assembly*> find_prefab(const Scene& scene, std::string_view name) {
    const auto found = scene.prefabs.find(name);
    if (found != scene.prefabs.end()) return &found->second;
    if (name == ragdoll_prefab) {
        static const Assembly humanoid = humanoid_ragdoll();
        return &humanoid;
    }
    std::vector<std::string_view> names;
    names.reserve(scene.prefabs.size());
    for (const auto& prefab : scene.prefabs) names.emplace_back(prefab.first);
    return Error{"", "the scene has no prefab " + in_quotes(name) + did_you_mean(name, names)};
}

}  // namespace fulcrum
