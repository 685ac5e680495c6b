#!/usr/bin/env bash
# run.sh [SECONDS [TARGET...]]: fuzzes each target (default: all, for ten minutes each) under
# AddressSanitizer and UBSan, as many at once as $JOBS says (default: one for each processor).
# Logs, grown corpora and failing inputs stay in build/fuzz/work/TARGET.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build/fuzz
# shellcheck source=tests/builds.sh
source "$root/tests/builds.sh"

fuzz() {
    local work=$build/work/$1 verdict=passed
    mkdir -p "$work/corpus"
    "$build/tests/fuzz/$1_fuzzer" -max_total_time="$seconds" -max_len=8192 -timeout=60 \
        -close_fd_mask=3 -print_final_stats=1 -artifact_prefix="$work/" \
        "$work/corpus" "$root/testdata/fuzz/$1" >"$work/log" 2>&1 || verdict="FAILED ($work/log)"
    echo "$1: $verdict, $(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log") executions"
    [ "$verdict" = passed ]
}

seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(basename -s _fuzzer.c "$root"/tests/fuzz/*_fuzzer.c)

configure_sanitized "$build" address,undefined -Dc_args=-fsanitize=fuzzer-no-link
programs=("${targets[@]/%/_fuzzer}")
quietly ninja -C "$build" "${programs[@]/#/tests/fuzz/}"
export -f fuzz
export root build seconds
# shellcheck disable=SC2016
printf '%s\n' "${targets[@]}" |
    without_aslr xargs -P "${JOBS:-$(nproc)}" -n 1 bash -c 'fuzz "$0"'
