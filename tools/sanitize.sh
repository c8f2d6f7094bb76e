#!/usr/bin/env bash
# Builds and runs the tests under sanitizers, in build-PRESET.
#
#   tools/sanitize.sh asan|tsan|fuzz [ARGS...]    ARGS go to ctest, as in `-R scene`
#
# `asan` is ASan with UBSan, and `fuzz` the same in the build that tools/fuzz.sh makes.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
preset=${1:?say asan, tsan or fuzz}
shift

tools/install.sh build test "$preset"
cmake --preset "$preset" --log-level=WARNING
cmake --build --preset "$preset"

# A test may kill its server, or expect a program to fail, and so pass over a report. Each therefore
# goes to a file, and any file fails the run. g++'s UBSan writes none, so it aborts for ASan to see.
reports=$PWD/build-$preset/reports
rm -rf "$reports"
mkdir "$reports"
common="log_path='$reports/report':log_exe_name=1:halt_on_error=1"
export ASAN_OPTIONS=$common:handle_abort=1
export UBSAN_OPTIONS=$common:abort_on_error=1:print_stacktrace=1
export TSAN_OPTIONS=$common

status=0
ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)" "$@" || status=$?
shopt -s nullglob
for report in "$reports"/*; do
    printf '\n%s:\n%s\n' "$report" "$(<"$report")"
    status=1
done
exit $status
