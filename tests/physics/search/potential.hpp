#pragma once

#include "run.hpp"

namespace fulcrum::search {

/// J, of a dynamic body's place: in gravity, and in a sea. A gravity zone must hold the whole run.
double potential_energy(const Scene& scene, const BodyDef& body, const BodySample& now);

}  // namespace fulcrum::search
