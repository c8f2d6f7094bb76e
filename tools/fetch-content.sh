#!/usr/bin/env bash
# Checks that a project outside the checkout builds the last commit through FetchContent, without
# the server's dependencies, and joins a server. CXX and CXXFLAGS choose the compiler.
#
#   tools/fetch-content.sh
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
[[ -f build/build.ninja ]] || env -u CXX -u CXXFLAGS ./run.sh --build-only
cmake --build build --target fulcrum
python3 -B tests/client-sample/sdk/fetched_test.py
