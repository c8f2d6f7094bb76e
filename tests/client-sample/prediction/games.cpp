#include "tests/client-sample/prediction/games.hpp"

#include <fulcrum/scene/load.hpp>

namespace fulcrum::test {

Scene bundled(const std::string& game) {
    return load_scene(FULCRUM_SOURCE "/server/games/" + game + "/scene.json").value();
}

Play play_game(const Scene& scene, const Peer& peer, Vec3 force) {
    Match match(scene);
    Match::Seat& seat = match.add(peer);
    match.run_until([&] { return seat->stats().snapshots > 0; }, 5s);
    Input forward{.force = force};
    forward.set_axis(Axis::z, -1);
    seat->set_input(forward);
    const BodyId own = match.body_of(seat);
    return {follow(match, seat, own, 1s), follow(match, seat, own, 3s)};
}

}  // namespace fulcrum::test
