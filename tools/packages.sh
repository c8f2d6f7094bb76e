#!/usr/bin/env bash
# Makes the .deb and the tarball in build/packages, and checks that each runs outside the checkout.
#
#   tools/packages.sh
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools/install.sh build packages
[[ -f build/build.ninja ]] || ./run.sh --build-only
cmake --build build --target fulcrum fulcrum-client fulcrum_c
python3 -B tests/client-sample/sdk/packages_test.py
ls build/packages/*.{deb,tar.gz}
