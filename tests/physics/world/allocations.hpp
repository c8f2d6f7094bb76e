#pragma once

#include <cstddef>

namespace fulcrum::test {

/// How often this program has called `operator new`.
std::size_t allocations();

}  // namespace fulcrum::test
