#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
#
#   ./test.sh [ARGS]  ARGS go to ctest, as in `./test.sh -R scene`
#
# FULCRUM_WERROR=ON makes compiler warnings errors. FULCRUM_TEST_DATA names a folder of public test
# files; the tests that need it are skipped without it.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")"
tools/install.sh build test
cmake --preset release -DFULCRUM_BUILD_TESTS=ON --log-level=WARNING \
    ${FULCRUM_WERROR:+"-DFULCRUM_WERROR=$FULCRUM_WERROR"}
cmake --build --preset release
ctest --preset release --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
