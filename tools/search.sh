#!/usr/bin/env bash
# Checks laws of physics on scenes that each seed draws. A failure prints its seed, and is shrunk to
# a scene file in build/search. With at most a COUNT, the controllers' seeded tests run too.
#
#   tools/search.sh [COUNT [FIRST_SEED]] [OPTION...]    10,000 from seed 0; --help has the options
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools/install.sh build test
cmake --preset release -DFULCRUM_BUILD_TESTS=ON --log-level=WARNING
cmake --build --preset release --target physics-search

status=0
build/tests/bin/physics-search --out build/search "$@" || status=$?
if (($# <= 1 && status <= 1)) && [[ ${1:-} != -* ]]; then
    cmake --build --preset release --target test_control_laws
    FULCRUM_SEEDS=${1:-10000} build/tests/bin/test_control_laws || status=1
fi
exit $status
