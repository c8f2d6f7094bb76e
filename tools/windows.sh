#!/usr/bin/env bash
# Cross-builds the client for Windows into build-windows/dist, and plays its C library under Wine
# against the Linux server. It also checks that the engine gives the pinned hash there.
#
#   tools/windows.sh
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=$PWD/build-windows
dist=$build/dist
sodium=${XDG_CACHE_HOME:-$HOME/.cache}/fulcrum/libsodium-win64/Library

tools/install.sh build windows
[[ -f build/build.ninja ]] || ./run.sh --build-only
cmake --build build --target fulcrum
cmake -S . -B "$build" -G Ninja --log-level=WARNING --toolchain "$PWD/tools/cmake/mingw.cmake" \
    -DCMAKE_FIND_ROOT_PATH="$sodium" -DFULCRUM_CLIENT_TLS=OFF -DFULCRUM_WERROR=ON
cmake --build "$build" --parallel "$(nproc)"
cmake --install "$build" --prefix "$dist" --strip >/dev/null
cp "$sodium/bin/libsodium.dll" "$dist/bin"

# The tests use only what was installed, as a game would.
checks=$build/checks
mkdir -p "$checks"
x86_64-w64-mingw32-gcc-posix -std=c99 -Wall -Wextra -Wpedantic -Wpadded -Werror -static \
    -I"$dist/include" tests/client-sample/sdk/c/abi_test.c "$dist/lib/libfulcrum_c.dll.a" \
    -o "$checks/abi_test.exe"
x86_64-w64-mingw32-g++-posix -std=c++20 -ffp-contract=off -static -I"$dist/include" \
    tests/physics/world/{print_hash,sampler}.cpp "$dist/lib/libfulcrum_physics.a" \
    -o "$checks/print_hash.exe"

# Without the overrides, a new Wine prefix offers to download Mono and Gecko.
export WINEPREFIX=$build/wine WINEPATH=$dist/bin WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
mkdir -p "$WINEPREFIX"
wineserver --persistent=60
trap 'wineserver --kill' EXIT
wineboot >"$build/wineboot.log" 2>&1

python3 -B tests/client-sample/sdk/c_test.py wine "$checks/abi_test.exe"
read -r hash _ < <(wine "$checks/print_hash.exe")
if [[ $hash != "$(<tests/physics/world/pinned_hash.txt)" ]]; then
    echo "On Windows the engine gives $hash, which is not the pinned hash." >&2
    exit 1
fi
echo "Windows passed. A game needs fulcrum_c.dll and libsodium.dll, from $dist/bin."
