#!/usr/bin/env bash
# run.sh PROCESSOR: runs the tests that need no compiler under qemu-user, and compares the output
# with that of the ordinary build. PROCESSOR is arm64, armhf, s390x or amd64 (without AVX).
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/packages.sh
source "$root/tests/packages.sh"
# shellcheck source=tests/builds.sh
source "$root/tests/builds.sh"

architecture=${1:-}
endian=little
case $architecture in
arm64) family=aarch64 triple=aarch64-linux-gnu ;;
armhf) family=arm triple=arm-linux-gnueabihf ;;
s390x) family=s390x triple=s390x-linux-gnu endian=big ;;
amd64) family=x86_64 triple=x86_64-linux-gnu ;;
*) echo "usage: $0 arm64|armhf|s390x|amd64" >&2 && exit 2 ;;
esac
work=$root/build/cross/$architecture
sysroot=$work/sysroot

# Unpacked, not installed: dpkg takes a library for several architectures only in one version, and
# Debian's security updates leave some architectures behind.
unpack_libraries() {
    local package link libraries=(libcmocka-dev)
    for package in "${BUILD_PACKAGES[@]}"; do
        [[ $package != *-dev ]] || libraries+=("$package")
    done
    [ "$(cat "$work/unpacked" 2>/dev/null)" != "${libraries[*]}" ] || return 0
    rm -rf "$work"
    mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial"
    touch "$work/apt/status"
    local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o "Dir::State=$work/apt" -o "Dir::State::status=$work/apt/status" -o "Dir::Cache=$work/apt")
    quietly "${apt[@]}" update
    quietly "${apt[@]}" install -y --download-only --no-install-recommends "${libraries[@]}"
    for package in "$work"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$sysroot"
    done
    find "$sysroot" -type l -lname '/*' | while read -r link; do
        ln -sfn "$sysroot$(readlink "$link")" "$link"
    done
    # Since Debian 13 the loader is found through such a link.
    [ -e "$sysroot/lib" ] || ln -s usr/lib "$sysroot/lib"
    rm -r "$work/apt"
    echo "${libraries[*]}" >"$work/unpacked"
}

build_for_processor() {
    need "gcc-$triple" "libc6-dev-$architecture-cross"
    unpack_libraries
    cat >"$work/cross.ini" <<INI
[binaries]
c = ['$triple-gcc', '--sysroot=$sysroot']
ar = '$triple-ar'
strip = '$triple-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-$family', '-L', '$sysroot']

[properties]
sys_root = '$sysroot'
pkg_config_libdir = ['$sysroot/usr/lib/$triple/pkgconfig', '$sysroot/usr/share/pkgconfig']

[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$family'
endian = '$endian'
INI
    configure "$build" --cross-file "$work/cross.ini" --werror
    quietly ninja -C "$build"
}

# wrap PROGRAM: prints the path of a script that runs it in the emulator, under the script's name.
wrap() {
    local script=$work/${1##*/}
    mkdir -p "$work"
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec %s -0 "$0" %s "$@"\n' "${emulator[*]@Q}" "${1@Q}" >"$script"
    chmod +x "$script"
    echo "$script"
}

need qemu-user
if [ "$architecture" = amd64 ]; then
    build=$root/build emulator=(qemu-x86_64 -cpu Nehalem)
    options=(--wrapper "${emulator[*]}")
else
    build=$work/build emulator=("qemu-$family" -L "$sysroot")
    options=(--suite=damage)
    build_for_processor
fi

status=0
"$root/tests/run.sh" "$build" "${options[@]}" --timeout-multiplier=4 --suite=unit --suite=fuzz ||
    status=$?

suites=("$root"/tests/{cross,cli,robustness,sample,analysis})
# The test that is left out counts system calls, and would count the emulator's.
PROFMERGE=$(wrap "$build/cmd/profmerge") \
    PROFMERGE_FAULTY=$(wrap "$build/tests/robustness/profmerge-faulty") \
    PROFMERGE_NATIVE=$root/build/cmd/profmerge PROFMERGE_EMULATED=1 PYTHONDONTWRITEBYTECODE=1 \
    pytest-3 -q "${suites[@]}" -k 'not test_a_kill_before_each_change_on_disk' || status=$?
exit "$status"
