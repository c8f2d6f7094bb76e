#pragma once

#include <future>

#include <fulcrum/room/effect.hpp>

#include "room/navigation/nav_mesh.hpp"

namespace fulcrum::navigation {

/// Keeps a mesh of one room's static bodies. It is made on other threads, and waited for by
/// whoever needs it sooner, so how long that takes never shows in an answer.
class Navigator {
public:
    Navigator(std::shared_ptr<const Scene> scene, const World& world,
              std::shared_ptr<TileCache> cache);
    ~Navigator();
    Navigator(const Navigator&) = delete;
    Navigator& operator=(const Navigator&) = delete;

    void follow(const World& world, const Effect& effect);
    /// Starts on the mesh of what has changed, unless one is being made.
    void catch_up();
    /// Starts on the tiles that each prefab would need in the place of these bodies.
    void prepare_levels(const std::vector<BodyId>& present_level);
    /// For both.
    void wait();
    /// Of the bodies as they are now.
    NavMesh& mesh();

private:
    void update(const World& world, BodyId body);
    [[nodiscard]] std::vector<Obstacle> obstacles_but(std::vector<BodyId> left_out) const;

    std::shared_ptr<const Scene> scene_;
    Walker walker_;
    std::shared_ptr<TileCache> cache_;
    std::map<BodyId, std::vector<Obstacle>> obstacles_;
    bool has_changed_ = true;  ///< Since the last mesh was begun.
    std::stop_source stop_;
    std::shared_ptr<NavMesh> mesh_;
    std::future<std::shared_ptr<NavMesh>> next_mesh_;
    std::future<std::vector<TileSet>> levels_;  ///< It is never read, and keeps them in the cache.
};

}  // namespace fulcrum::navigation
