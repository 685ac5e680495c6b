#!/usr/bin/env bash
# all.sh [STAGE...]: everything that `./dev test --all` runs, or only the stages that are named.
# It expects the ordinary build, and installs or fetches what else it needs.
set -uo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build
# shellcheck source=tests/packages.sh
source "$root/tests/packages.sh"
# shellcheck source=tests/builds.sh
source "$root/tests/builds.sh"
export PROFMERGE_TEST_ALL=1 PYTHONDONTWRITEBYTECODE=1

STAGES=(ordinary address damage thread clang23 posix musl arm64 armhf s390x amd64)
# Those that use only the program, and so can use any build of it.
PROGRAM_SUITES=(unit cli robustness sample analysis)

stage_ordinary() {
    need "${ALL_TEST_PACKAGES[@]}" || return
    "$root/tests/run.sh" "$build" --timeout-multiplier=4 --no-suite=sanitizers
}

stage_address() {
    "$root/tests/sanitize.sh" address "$build/address" damage fuzz "${PROGRAM_SUITES[@]}"
}

# Every cut and every byte of every small file. These options halve the time.
stage_damage() {
    local program=$build/address/tests/robustness/test_damage
    configure_sanitized "$build/address" address,undefined &&
        quietly ninja -C "$build/address" tests/robustness/test_damage &&
        (cd "$root/testdata" && printf '%s\n' ./*/run1.* fuzz/{raw,indexed,text,compressed}/good-*) |
        ASAN_OPTIONS=$ASAN_OPTIONS:malloc_context_size=0:quarantine_size_mb=8 \
            PROFMERGE_TESTDATA=$root/testdata without_aslr xargs -P "$(nproc)" -n 1 "$program" 1
}

stage_thread() {
    "$root/tests/sanitize.sh" thread "$build/thread" damage "${PROGRAM_SUITES[@]}"
}

# Clang 23 is in no Debian release, so it comes from conda-forge unless $CLANG23 names it.
stage_clang23() {
    export CLANG23=${CLANG23:-$build/clang23/bin/clang}
    if [ ! -x "$CLANG23" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "this needs micromamba, or the path of Clang 23 in CLANG23" >&2
            return 1
        fi
        quietly micromamba create -y -p "$build/clang23" --override-channels -c conda-forge \
            clang=23 compiler-rt=23 || return
    fi
    # conda-forge's configuration would hide the system's headers and libraries.
    pytest-3 -q "$root/tests/clang23" &&
        SANITIZER_CC="$CLANG23 --no-default-config --target=$(gcc -dumpmachine) --sysroot=/" \
            TSAN_OPTIONS="enable_adaptive_delay=1 adaptive_delay_aggressiveness=200" \
            "$root/tests/sanitize.sh" thread "$build/thread23"
}

# run_other_build DIRECTORY: the suites of `./dev test` but for the sanitizers, in their short forms.
run_other_build() {
    quietly ninja -C "$1" &&
        PROFMERGE_TEST_ALL='' "$root/tests/run.sh" "$1" --timeout-multiplier=4 --no-suite=sanitizers
}

stage_posix() {
    need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" time &&
        configure "$build/posix" -Dhost=posix --werror && run_other_build "$build/posix"
}

stage_musl() {
    local -x PKG_CONFIG_LIBDIR=$build/musl-libraries/lib/pkgconfig CC=musl-gcc
    need "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" musl-tools dpkg-dev &&
        "$root/tests/hosts/musl_libraries.sh" "$build/musl-libraries" &&
        configure "$build/musl" -Dcorrelation=disabled -Dstatic_program=enabled --werror &&
        run_other_build "$build/musl"
}

run_stage() {
    case $1 in
    arm64 | armhf | s390x | amd64) "$root/tests/cross/run.sh" "$1" ;;
    *) "stage_$1" ;;
    esac
}

[ $# -gt 0 ] || set -- "${STAGES[@]}"
for stage; do
    if [[ " ${STAGES[*]} " != *" $stage "* ]]; then
        echo "there is no stage '$stage': choose from ${STAGES[*]}" >&2
        exit 2
    fi
done

failed=()
for stage; do
    echo "== $stage"
    run_stage "$stage" || failed+=("$stage")
done
echo "$(($# - ${#failed[@]})) of $# stages passed${failed[*]:+; failed: ${failed[*]}}"
[ ${#failed[@]} -eq 0 ]
