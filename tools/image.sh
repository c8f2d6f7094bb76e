#!/usr/bin/env bash
# Builds the container image, plays a few seconds of `cubes` against it, and stops it.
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
read -ra run_flags <<<"${RUN_FLAGS:-}"
port=${PORT:-17777}

[[ -x build/bin/fulcrum-client ]] || ./run.sh --build-only
# Podman's own format has no place for the health check.
BUILDAH_FORMAT=docker "${engine[@]}" build "${build_flags[@]}" -t fulcrum .

container=$("${engine[@]}" run --detach --network=host --read-only --cap-drop=all "${run_flags[@]}" \
    -e FULCRUM_BIND=127.0.0.1 -e FULCRUM_PORT="$port" -e FULCRUM_HTTP_PORT=$((port + 1)) fulcrum)
trap '"${engine[@]}" logs "$container"; "${engine[@]}" rm --force "$container" >/dev/null' EXIT

for _ in {1..50}; do
    "${engine[@]}" exec "$container" fulcrum health >/dev/null 2>&1 && break
    sleep 0.2
done
"${engine[@]}" exec "$container" fulcrum health
for transport in udp tcp; do
    build/bin/fulcrum-client --connect "$transport://127.0.0.1:$port" \
        --force 0,0,-150 --hold 60 --ticks 90 --json | grep -q own_body
    echo "A player joined over $transport."
done

"${engine[@]}" stop "$container" >/dev/null
[[ $("${engine[@]}" inspect --format '{{.State.ExitCode}}' "$container") == 0 ]]
echo "The server stopped cleanly. The image has $("${engine[@]}" image inspect --format '{{.Size}}' fulcrum) bytes."
