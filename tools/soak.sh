#!/usr/bin/env bash
# Has bots join and leave, and rooms open and close, and checks that the server's memory and
# descriptors stay flat.
#
#   tools/soak.sh [MINUTES]    20; with fewer than 13, closed rooms' events still count as growth
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools/install.sh test
./run.sh --build-only
FULCRUM_PROGRAM=build/bin/fulcrum FULCRUM_CLIENT=build/bin/fulcrum-client \
    FULCRUM_SOAK_MINUTES=${1:-20} exec /usr/bin/python3 -B tests/host/soak_test.py
