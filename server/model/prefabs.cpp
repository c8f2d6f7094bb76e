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

Result<const Asset*> find_asset(const Scene& scene, std::string_view file) {
    std::vector<std::string_view> names;
    for (const Asset& asset : scene.assets) {
        if (asset.file == file) return &asset;
        names.emplace_back(asset.file);
    }
    return Error{"model", "neither the scene's bodies nor its \"assets\" name " + in_quotes(file) +
                              did_you_mean(file, names)};
}

SharedModel with_url(const SharedModel& model, const Scene& scene) {
    if (!model || !model->url.empty()) return model;
    Model completed = *model;
    if (const auto asset = find_asset(scene, model->file)) completed.url = asset.value()->url;
    return std::make_shared<const Model>(std::move(completed));
}

}  // namespace fulcrum
