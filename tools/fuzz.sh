#!/usr/bin/env bash
# Fuzzes each decoder in turn under ASan and UBSan, in build-fuzz.
#
#   tools/fuzz.sh [SECONDS [TARGET...]]    300 s for each of tests/fuzz's targets
#
# Inputs that reach new code are kept in build-fuzz/corpora for the next run, and those that fail in
# build-fuzz/findings. To run one again: FULCRUM_FUZZ=TARGET build-fuzz/bin/fuzzer FILE
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
seconds=${1:-300}
out=build-fuzz

tools/install.sh build test fuzz
cmake --preset fuzz --log-level=WARNING
cmake --build --preset fuzz --target fuzzer
mkdir -p $out/findings
listed=$($out/bin/fuzzer $out/corpora)
mapfile -t targets <<<"$listed"
if (($# > 1)); then targets=("${@:2}"); fi

# The words that the readers of text look for.
grep -rhoE --include='*.?pp' '"[A-Za-z_][A-Za-z0-9_-]{2,30}"' server/{*/include,json,script,scripted,scene,room/lua,host/agones,host/api,host/http} |
    sort -u >$out/words.dict

status=0
for target in "${targets[@]}"; do
    flags=(-max_total_time="$seconds" -timeout=25 -max_len=20000 -print_final_stats=1
        -artifact_prefix="$out/findings/$target-")
    case $target in api | gltf | http | movement | rules | scenes | sidecar) flags+=(-dict="$out/words.dict") ;; esac
    # A host's threads free memory late, which would set off a search for leaks after most inputs;
    # the one at exit remains. These targets are also too slow to let inputs grow at the usual rate.
    case $target in api | http) flags+=(-detect_leaks=0 -len_control=5) ;; esac
    log=$out/$target.log
    if UBSAN_OPTIONS=print_stacktrace=1 FULCRUM_FUZZ=$target \
        $out/bin/fuzzer "${flags[@]}" "$out/corpora/$target" 2>"$log"; then
        echo "$target: $(grep '^Done' "$log")"
    else
        status=1
        echo "$target: FAILED; see $log"
    fi
done
exit $status
