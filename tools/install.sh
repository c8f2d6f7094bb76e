#!/usr/bin/env bash
# Installs what is missing from the named groups of tools/packages.txt on Debian 12 and 13.
# Elsewhere it installs nothing, and names what is missing.
#
#   tools/install.sh GROUP...
set -euo pipefail

tools=$(dirname "${BASH_SOURCE[0]}")
groups=" ${*:?name a group: one of tools/packages.txt, dotnet, promtool or kubernetes} "
if [[ $groups == *" build "* ]]; then groups+="lua "; fi

has() { command -v "$1" >/dev/null; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$1" 2>/dev/null) == ?i* ]]; }

is_supported() { grep -Eqs '^(12|13)\b' /etc/debian_version && grep -qs '^ID=debian' /etc/os-release; }

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    if ((EUID != 0)); then
        if ! has sudo; then
            echo "Fulcrum needs more packages. As root, run: apt-get install $*" >&2
            exit 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing $*"
    # One unreachable source fails the update, though the others may have all that we need.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "$@"
}

# Other systems are told the names of the newest release.
release=13
if grep -qs '^12\b' /etc/debian_version; then release=12; fi

missing=()
unknown=()
while read -r package program; do
    case $package in
        '' | '#'*) continue ;;
        '['*) group=${package//[][]/} && continue ;;
        *@"$release") package=${package%@*} ;;
        *@*) continue ;;
    esac
    if [[ $groups != *" $group "* ]] || { [[ $program ]] && has "$program"; }; then
        continue
    elif has dpkg-query; then
        is_installed "$package" || missing+=("$package")
    elif [[ $program ]]; then
        missing+=("$package")
    else
        unknown+=("$package")
    fi
done <"$tools/packages.txt"

if ((${#unknown[@]})); then
    echo "Fulcrum needs your system's counterparts of these Debian packages: ${unknown[*]}" >&2
fi
if ((${#missing[@]})); then
    if ! is_supported; then
        echo "Please install these, as Debian names them: ${missing[*]}" >&2
        echo "Or run the server in a container: docker compose up --build" >&2
        exit 1
    fi
    apt_install "${missing[@]}"
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/fulcrum

# lacks GROUP FOLDER/FILE: the group was named, and its file is neither on the PATH nor cached.
lacks() { [[ $groups == *" $1 "* && ! -e $cache/$2 ]] && ! has "${2##*/}"; }

# from_conda GROUP FOLDER/FILE PACKAGE... is for what Debian does not package.
from_conda() {
    lacks "$1" "$2" || return 0
    if ! has micromamba; then
        echo "Please install ${2##*/}, or micromamba, which this script then uses to get it." >&2
        exit 1
    fi
    micromamba create -y -q -p "$cache/${2%%/*}" -c conda-forge "${@:3}"
}

from_conda lint ruff/bin/ruff ruff=0.16
from_conda kubernetes kubernetes/bin/kube-apiserver kubernetes-{server,client,helm} etcd
from_conda dotnet dotnet/lib/dotnet/dotnet dotnet-sdk=10
from_conda windows libsodium-win64/Library/bin/libsodium.dll --platform win-64 --no-deps libsodium=1.0

lua_by_hand="Fulcrum needs the source of Lua 5.4.4 or a later 5.4: put its src at $cache/lua5.4"

# Lua is compiled from its source, so that a script gives the same bits on the server, in a native
# client and in WebAssembly. apt is given the system's own sources again as `deb-src`, in a folder of
# its own, so that nothing of the system's changes.
fetch_lua() (
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/lua-download.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    mkdir -p sources lists/partial lua
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ -r $file ]] || continue
        sed -E '/^\s*deb-src\s/d; s/^\s*deb(\s)/deb-src\1/; s/^Types:.*/Types: deb-src/' \
            "$file" >"sources/${file##*/}"
    done
    apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources"
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
    echo "Fetching the source of lua5.4"
    "${apt[@]}" update || true
    if ! "${apt[@]}" source --download-only lua5.4; then
        echo "apt's sources do not offer it. $lua_by_hand" >&2
        exit 1
    fi
    tar -xf lua5.4_*.orig.tar.* -C lua --strip-components=1
    tar -xf lua5.4_*.debian.tar.* -C lua
    # Debian's fixes are wanted, but not what fits Lua into Debian's own libraries.
    while read -r name _; do
        fix=lua/debian/patches/$name
        [[ -f $fix ]] || continue
        grep -Eq '^\+\+\+ .*(luaconf|Makefile)' "$fix" || patch -s -d lua -p1 <"$fix"
    done <lua/debian/patches/series
    rm -rf "$cache/lua5.4"
    mv lua/src "$cache/lua5.4"
)

if [[ $groups == *" lua "* && ! -e $cache/lua5.4/lvm.c ]]; then
    if is_supported; then
        fetch_lua
    else
        echo "$lua_by_hand" >&2
    fi
fi

if lacks promtool promtool/bin/promtool; then
    if ! is_supported; then
        echo "Please install promtool, which comes with Prometheus." >&2
        exit 1
    elif grep -q '^12' /etc/debian_version; then
        # Here it shares a package with a service, which installing would start.
        ((EUID != 0)) || apt-get -q update || true
        mkdir -p "$cache/promtool"
        cd "$cache/promtool"
        apt-get -q -o APT::Sandbox::User=root download prometheus
        dpkg-deb --fsys-tarfile prometheus_*.deb | tar -x --strip-components=2 ./usr/bin/promtool
        rm prometheus_*.deb
    else
        apt_install promtool
    fi
fi
