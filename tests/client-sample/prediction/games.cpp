#include "tests/client-sample/prediction/games.hpp"

#include <fulcrum/scene/load.hpp>

namespace fulcrum::test {

Play play_game(const std::string& game, const Peer& peer) {
    Match match(load_scene(FULCRUM_SOURCE "/server/games/" + game + "/scene.json").value());
    Match::Seat& seat = match.add(peer);
    match.run_until([&] { return seat->stats().snapshots > 0; }, 5s);
    Input forward{.force = {0, 0, -100}};
    forward.set_axis(Axis::z, -1);
    seat->set_input(forward);
    const BodyId own = match.body_of(seat);
    return {follow(match, seat, own, 1s), follow(match, seat, own, 3s)};
}

}  // namespace fulcrum::test
