#include "room/navigation/navigator.hpp"

#include <algorithm>

#include <fulcrum/scene/placing.hpp>

namespace fulcrum::navigation {
namespace {

/// By way of a world, which gives the poses the very bits that a room's would.
std::vector<Obstacle> obstacles_in(const Assembly& prefab, const Walker& walker) {
    std::vector<Obstacle> all;
    World world;
    for (const SceneBody& body : prefab.bodies) {
        if (body.def.type != BodyType::static_) continue;
        const Result<BodyId> id = world.create_body(scene::placed(body.def, {}));
        if (!id) continue;
        const std::vector<Obstacle> own = obstacles_of(world.body_def(id.value()).value(), walker);
        all.insert(all.end(), own.begin(), own.end());
    }
    return all;
}

}  // namespace

Navigator::Navigator(std::shared_ptr<const Scene> scene, const World& world,
                     std::shared_ptr<TileCache> cache)
    : scene_(std::move(scene)), walker_(walker_of(*scene_)), cache_(std::move(cache)) {
    for (const BodyId body : world.bodies()) update(world, body);
}

Navigator::~Navigator() {
    stop_.request_stop();
}

void Navigator::follow(const World& world, const Effect& effect) {
    if (const auto* e = std::get_if<effect::BodyAdded>(&effect)) update(world, e->body);
    if (const auto* e = std::get_if<effect::BodyRemoved>(&effect)) update(world, e->body);
    if (const auto* e = std::get_if<effect::BodyRedefined>(&effect)) update(world, e->body);
    if (const auto* e = std::get_if<Teleported>(&effect)) update(world, e->body);
}

void Navigator::update(const World& world, BodyId body) {
    has_changed_ |= obstacles_.erase(body) > 0;
    const std::optional<BodyDef> def = world.body_def(body);
    if (!def) return;
    std::vector<Obstacle> obstacles = obstacles_of(*def, walker_);
    if (obstacles.empty()) return;
    obstacles_.emplace(body, std::move(obstacles));
    has_changed_ = true;
}

std::vector<Obstacle> Navigator::obstacles_but(std::vector<BodyId> left_out) const {
    std::ranges::sort(left_out);
    std::vector<Obstacle> all;
    for (const auto& [body, own] : obstacles_) {
        if (!std::ranges::binary_search(left_out, body))
            all.insert(all.end(), own.begin(), own.end());
    }
    return all;
}

void Navigator::catch_up() {
    if (!has_changed_) return;
    if (next_mesh_.valid() && next_mesh_.wait_for(Duration(0)) != std::future_status::ready) return;
    has_changed_ = false;
    // The last one goes along, so that the tiles that have not changed stay in the cache.
    auto make = [obstacles = obstacles_but({}), walker = walker_, cache = cache_,
                 stop = stop_.get_token(), last = std::move(next_mesh_)]() mutable {
        const auto kept_until_done = std::move(last);
        return std::make_shared<NavMesh>(make_tiles(obstacles, walker, *cache, stop), walker);
    };
    next_mesh_ = std::async(std::launch::async, std::move(make));
}

void Navigator::prepare_levels(const std::vector<BodyId>& present_level) {
    if (levels_.valid()) return;
    auto make = [scene = scene_, rest = obstacles_but(present_level), walker = walker_,
                 cache = cache_, stop = stop_.get_token()] {
        std::vector<TileSet> sets;
        for (const auto& [name, prefab] : scene->prefabs) {
            std::vector<Obstacle> obstacles = obstacles_in(prefab, walker);
            if (obstacles.empty()) continue;
            obstacles.insert(obstacles.end(), rest.begin(), rest.end());
            sets.push_back(make_tiles(obstacles, walker, *cache, stop));
        }
        return sets;
    };
    levels_ = std::async(std::launch::async, std::move(make));
}

void Navigator::wait() {
    if (next_mesh_.valid()) next_mesh_.wait();
    if (levels_.valid()) levels_.wait();
}

NavMesh& Navigator::mesh() {
    if (has_changed_ && next_mesh_.valid()) next_mesh_.wait();
    catch_up();
    if (next_mesh_.valid()) {
        // If it has failed, the next call tries again, and does not answer from an older mesh.
        has_changed_ = true;
        mesh_ = next_mesh_.get();
        has_changed_ = false;
    }
    return *mesh_;
}

}  // namespace fulcrum::navigation
