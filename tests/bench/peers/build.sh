#!/usr/bin/env bash
# Builds the Jolt and Bullet scene runners against packaged libraries.
# Needs micromamba, and an x86-64 processor with AVX2.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
dir=${PEERS_DIR:-${TMPDIR:-/tmp}/peers}
mkdir -p "$dir/bin"
dir=$(cd "$dir" && pwd)
jolt=$dir/jolt-conda
cxx=("${CXX:-g++}" -std=c++20 -O2 -DNDEBUG)

"$here/../../../tools/install.sh" build peers
[[ -e $jolt/lib/libJolt.so ]] || micromamba create -y -q -p "$jolt" -c conda-forge jolt-physics=5.5.0

# The defines and instruction sets must match the library's; see its lib/cmake/Jolt/JoltConfig.cmake.
"${cxx[@]}" -fno-rtti -ffp-contract=off -pthread -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c \
  -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM \
  -isystem "$jolt/include" "$here/jolt.cpp" -o "$dir/bin/jolt-conda" \
  -L"$jolt/lib" -Wl,-rpath,"$jolt/lib" -lJolt

"${cxx[@]}" -isystem /usr/include/bullet "$here/bullet.cpp" -o "$dir/bin/bullet" \
  -lBulletDynamics -lBulletCollision -lLinearMath

echo "built $dir/bin/jolt-conda and $dir/bin/bullet"
