// The baseline: the final scheme of Glenn Fiedler's "Snapshot Compression" (2015), as a count of
// bits.
#pragma once

#include "tests/bench/snapshots/replay.hpp"

namespace fulcrum::bench {

/// For the whole run, with each snapshot coded against the newest that was acknowledged. In the
/// scheme's favour, it is not charged for naming its baseline or for who sleeps, and a snapshot of
/// many datagrams is lost no more often than one.
double fiedler_bytes(const Run& run, const LinkDef& link);

}  // namespace fulcrum::bench
