#!/usr/bin/env bash
# Checks that a scene with every shape and joint, one with subnormal numbers, and one with every
# controller end on their pinned hashes, for g++ and clang, debug and optimised, on x86-64, on Arm
# (under QEMU) and in WebAssembly (under Node). Each build has a folder, build-NAME.
#
#   tools/determinism.sh [PATTERN...]    checks all ten builds, or those like 'clang-*-arm'
#   tools/determinism.sh --pin           pins the hashes that optimised g++ gives
#
# A new hash needs a new `engine_revision`, in world.hpp. The host must be x86-64.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
declare -A sources=([physics]=tests/physics/world [control]=tests/control)

# build NAME leaves the programs print_physics_hash and print_control_hash in build-NAME.
build() {
    local folder=build-$1 compiler type processor cxx options=() flags=()
    IFS=- read -r compiler type processor <<<"$1"
    case $compiler-$processor in
        gcc-x86) cxx=g++ ;;
        gcc-arm) cxx=aarch64-linux-gnu-g++ ;;
        clang-x86) cxx=clang++-19 ;;
        clang-arm) cxx=clang++-19 flags=(--target=aarch64-linux-gnu) ;;
    esac
    [[ $processor == x86 ]] || options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64)
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING "${options[@]}" \
        -DFULCRUM_ENGINE_ONLY=ON -DFULCRUM_BUILD_TESTS=OFF -DCMAKE_BUILD_TYPE="${type^}" \
        -DCMAKE_CXX_COMPILER="$cxx" -DCMAKE_CXX_FLAGS="${flags[*]}" -DCMAKE_CXX_FLAGS_DEBUG=-O0 \
        >/dev/null
    cmake --build "$folder" --target fulcrum_control -- --quiet >&2
    flags+=(-std=c++20 -ffp-contract=off -static -pthread -Iserver/{base,physics,control}/include)
    local engine=("$folder"/server/{physics/libfulcrum_physics,base/libfulcrum_base}.a)
    "$cxx" "${flags[@]}" "${sources[physics]}"/{print_hash,sampler}.cpp "${engine[@]}" \
        -o "$folder/print_physics_hash"
    "$cxx" "${flags[@]}" "${sources[control]}/print_hash.cpp" \
        "$folder/server/control/libfulcrum_control.a" "${engine[@]}" \
        -o "$folder/print_control_hash"
}

# build_wasm NAME does the same with the objects that browsers run.
build_wasm() {
    local folder=build-$1 type
    IFS=- read -r _ type _ <<<"$1"
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DFULCRUM_CLIENT_ONLY=ON \
        -DFULCRUM_BUILD_WASM=ON -DFULCRUM_BUILD_TESTS=OFF -DCMAKE_BUILD_TYPE="${type^}" >/dev/null
    cmake --build "$folder" --target wasm_engine -- --quiet >&2
    local link=(clang++-19 --target=wasm32-wasi -std=c++20 -ffp-contract=off -fignore-exceptions
        -Xlinker -zstack-size=1048576 -Iserver/{base,physics,control}/include
        "$folder"/client-sample/sdk/wasm/*.o)
    "${link[@]}" "${sources[physics]}"/{print_hash,sampler}.cpp -o "$folder/print_physics_hash"
    "${link[@]}" "${sources[control]}/print_hash.cpp" -o "$folder/print_control_hash"
}

# check NAME [EMULATOR...]
check() {
    local part hash lanes verdict
    for part in physics control; do
        hash=none lanes=no verdict=ok
        read -r hash lanes < <("${@:2}" "build-$1/print_${part}_hash") || true
        [[ $hash == "$(<"${sources[$part]}/pinned_hash.txt")" ]] || verdict=FAILED status=1
        printf '%-18s %-24s %s %2s lanes  %s  %s\n' "$1" "${*:2}" $part "$lanes" "$hash" $verdict
    done
}

tools/install.sh build determinism
if [[ ${1-} == --pin ]]; then
    build gcc-release-x86
    for part in physics control; do
        read -r hash _ < <("build-gcc-release-x86/print_${part}_hash")
        echo "$hash" >"${sources[$part]}/pinned_hash.txt"
        echo "$part $hash"
    done
    exit
fi

status=2
for name in {gcc,clang}-{release,debug}-{x86,arm} clang-{release,debug}-wasm; do
    for pattern in "${@:-*}"; do
        # shellcheck disable=SC2053
        [[ $name == $pattern ]] || continue
        ((status != 2)) || status=0
        if [[ $name == *-wasm ]]; then
            build_wasm "$name"
            NODE_NO_WARNINGS=1 check "$name" node tools/run-wasi.js
        elif [[ $name == *-arm ]]; then
            build "$name"
            check "$name" qemu-aarch64
        else
            build "$name"
            check "$name"
            # This processor has no AVX, so the same program must choose narrower kernels.
            [[ $name == *-debug-* ]] || check "$name" qemu-x86_64 -cpu qemu64
        fi
        break
    done
done
((status != 2)) || echo "No build matches. Names are like gcc-release-x86 and clang-debug-wasm." >&2
exit $status
