// Games with a `script` controller, shared by the tests and the benchmark.
#pragma once

#include <iosfwd>
#include <random>

#include "tests/client-sample/prediction/drives.hpp"

namespace fulcrum::test {

/// Those of docs/examples/movement.
inline constexpr std::array<const char*, 4> movement_examples{"dash", "grapple", "hovercraft",
                                                              "rockets"};

Scene movement_example(const std::string& name);
/// With no rules and no other moving body, so that a client can foresee all that happens.
Scene alone_in(Scene scene);
/// Its script feeds all of `math`, the text of numbers and the order of keys into its motion.
Scene arithmetic_game();

/// A free ball of 1 kg for each player, 4 m apart, with a wall at z = -20 and a prefab "pellet".
/// `code` is the second line of its function, and `top` goes before the first.
struct BallGame {
    std::string code;
    std::string rules{};
    std::string controller_keys{};  ///< Each starts with a comma.
    std::string top{};

    [[nodiscard]] std::string source() const;
    [[nodiscard]] Result<Scene> load() const;
};

/// Any axes, buttons and aim.
Input any_movement(std::mt19937_64& random);
/// Plays for `time`, with an input that changes about four times a second. With a `log`, the
/// client is driven as a browser's is, and its calls are written there.
Outcome play_movement(Scene scene, const Peer& peer, std::uint64_t seed, Duration time,
                      std::ostream* log = nullptr);

}  // namespace fulcrum::test
