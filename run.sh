#!/usr/bin/env bash
# Installs what is missing, builds, and serves a game.
#
#   ./run.sh [ARGS]        ARGS go to `fulcrum serve`
#   ./run.sh --build-only  leaves the programs in build/bin
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# The build talks on standard error, which leaves standard output to the server.
{
    "$root/tools/install.sh" build
    cmake -S "$root" --preset release -DFULCRUM_BUILD_TESTS=OFF --log-level=WARNING
    cmake --build "$root/build"
} >&2

[[ ${1:-} == --build-only ]] || exec "$root/build/bin/fulcrum" serve "$@"
