#!/usr/bin/env bash
# Runs rooms, rules and clients under faults that each seed draws. A failure prints its seed.
#
#   tools/simulate.sh [COUNT [FIRST_SEED]]    1,000 from seed 1; a COUNT of 1 lists the faults
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools/install.sh build test
cmake --preset release -DFULCRUM_BUILD_TESTS=ON --log-level=WARNING
cmake --build --preset release --target fault-simulation
exec build/tests/bin/fault-simulation "${1:-1000}" "${2:-1}"
