#pragma once

#include "laws.hpp"

namespace fulcrum::search {

struct Failure {
    Scene scene;
    Reading reading;
};

/// Drops bodies and joints, and shortens the run, for as long as the law applies and is broken.
Failure shrink(const Law& law, Failure failure);

}  // namespace fulcrum::search
