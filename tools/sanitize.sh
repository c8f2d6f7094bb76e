#!/usr/bin/env bash
# Builds and runs the tests under sanitizers, in build-PRESET.
#
#   tools/sanitize.sh asan|tsan|fuzz [TEST...]
#
# `asan` is ASan with UBSan, and `fuzz` the same in the build that tools/fuzz.sh makes.
# A TEST is the name of a Catch2 program, as in `scene`; only those that are named are built.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
preset=${1:?say asan, tsan or fuzz}
shift

tools/install.sh build test "$preset"
cmake --preset "$preset" --log-level=WARNING
if (($#)); then
    cmake --build --preset "$preset" --target "${@/#/test_}"
    ctest --preset "$preset" -R "^($(IFS='|' && echo "$*"))\$"
else
    cmake --build --preset "$preset"
    ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)"
fi
