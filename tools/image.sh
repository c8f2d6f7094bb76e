#!/usr/bin/env bash
# Builds the container image, plays `cubes` against it, stops it in mid-match, and plays on in a
# second container with the same data volume.
#
# ENGINE is the container program with its options: docker by default, or podman if there is no
# docker daemon. BUILD_FLAGS and RUN_FLAGS are added to its two commands. The container shares the
# host's network, and listens on 127.0.0.1 at PORT and PORT + 1.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
if [[ -z ${ENGINE:-} ]]; then
    if docker info >/dev/null 2>&1; then ENGINE=docker; else ENGINE=podman; fi
fi
read -ra engine <<<"$ENGINE"
read -ra build_flags <<<"${BUILD_FLAGS:-}"
read -ra run_flags <<<"--read-only --cap-drop=all ${RUN_FLAGS:-}"
port=${PORT:-17777}
max_bytes=130000000

[[ -x build/bin/fulcrum-client ]] || ./run.sh --build-only
# Podman's own format has no place for the health check.
BUILDAH_FORMAT=docker "${engine[@]}" build "${build_flags[@]}" -t fulcrum .

folder=$(mktemp -d)
volume=$("${engine[@]}" volume create)
container=
clean_up() {
    [[ -z $container ]] || "${engine[@]}" rm --force "$container" >/dev/null
    "${engine[@]}" volume rm "$volume" >/dev/null
    rm -r "$folder"
}
trap clean_up EXIT

# check CLAIM COMMAND...
check() {
    if "${@:2}"; then echo "ok: $1" && return; fi
    [[ -z $container ]] || "${engine[@]}" logs "$container"
    echo "FAILED: $1" >&2
    exit 1
}

eventually() {
    for _ in {1..100}; do
        "$@" >/dev/null 2>&1 && return
        sleep 0.2
    done
    return 1
}

inside() { "${engine[@]}" exec "$container" "$@"; }

has_logged() { grep -q "$1" <("${engine[@]}" logs "$container" 2>&1); }

start() {
    container=$("${engine[@]}" run --detach --network=host "${run_flags[@]}" \
        -v "$folder/secret:/secret:ro" -e FULCRUM_SECRET_FILE=/secret \
        -v "$volume:/data" -e FULCRUM_DATA=/data -e FULCRUM_DRAIN_LIMIT=1 \
        -e FULCRUM_BIND=127.0.0.1 -e FULCRUM_PORT="$port" -e FULCRUM_HTTP_PORT=$((port + 1)) fulcrum)
    check "the server is healthy" eventually inside fulcrum health
}

stop() {
    "${engine[@]}" stop "$container" >/dev/null
    check "it stops cleanly" test "$("${engine[@]}" inspect -f '{{.State.ExitCode}}' "$container")" = 0
    "${engine[@]}" rm "$container" >/dev/null
    container=
}

# play NAME TRANSPORT ARGS... prints the tick at which the player stopped, or why it was cut off.
play() {
    build/bin/fulcrum-client --token "$(inside fulcrum token "$1")" \
        --connect "$2://127.0.0.1:$port" "${@:3}" 2>&1 | sed -n 's/^tick: //p; /^fulcrum-client/p' || true
}

size=$("${engine[@]}" image inspect -f '{{.Size}}' fulcrum)
check "the image's $size bytes are under $max_bytes" test "$size" -lt $max_bytes
check "with no secret it refuses to start, and names the fix" grep -q 'FULCRUM_SECRET.*allow-guests' \
    <("${engine[@]}" run --rm --network=none "${run_flags[@]}" fulcrum 2>&1)

od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >"$folder/secret"
chmod 644 "$folder/secret"
start
check "it does not run as root" test "$(inside id -u)" != 0
for transport in udp tcp; do
    tick=$(play "$transport-player" $transport --force 0,0,-150 --hold 60 --ticks 180)
    check "a match is played over $transport" test "$tick" -ge 180
done

play stayer udp --ticks 3600 >"$folder/stayer" &
check "a player stays on" eventually has_logged 'stayer.*joined'
stop
wait
check "that player is told why" grep -q shutting_down "$folder/stayer"

start
check "a new container goes on with the match" test "$(play stayer udp --ticks 1)" -gt "$tick"
stop
