#!/usr/bin/env bash
# Merges the raw profiles of many hosts. Each merges its own, and only indexed profiles travel.
# See docs/clusters.md.
set -euo pipefail

if [ $# -lt 3 ]; then
    echo "usage: merge-hosts.sh OUTPUT DIRECTORY HOST..." >&2
    exit 2
fi
output=$1 directory=$2
shift 2
read -ra ssh <<<"${SSH:-ssh -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=20}"
read -ra options <<<"${MERGE_OPTIONS:-}"
fan_in=${FAN_IN:-16} tries=${TRIES:-3}

# A host's sum is only a temporary file, and a host may be asked again, so its profiles must stay.
for option in "${options[@]}"; do
    if [[ $option =~ ^--?(remove-inputs|update)(=|$) ]]; then
        echo "merge-hosts: MERGE_OPTIONS cannot have $option" >&2
        exit 2
    fi
done
# The last word wins, also over those in an @ file.
options+=(--remove-inputs=false --update=false)
# So that no name passes for an option, an @ file or standard input.
[[ $directory == /* ]] || directory=./$directory

# Lets another shell, here or on a host, do what this one can.
definitions() {
    echo 'set -euo pipefail'
    declare -p directory ssh options fan_in tries
    declare -f definitions fetch gather combine serve
}

# fetch FILE HOST...: has the first host serve the profile of them all. A host that answers with
# nothing has failed, since a merge would pass over an empty file.
fetch() {
    { definitions && printf '%q ' serve "${@:3}"; } | "${ssh[@]}" -- "$2" bash -s >"$1" &&
        [ -s "$1" ] && return
    echo "merge-hosts: no profile from $2" >&2
    return 1
}

# gather HOST...: fetches these hosts' profiles into $work, in $fan_in groups at most. Parallel's
# own --sshlogin would retry a failed job on another host, and so count that one twice.
gather() {
    local size=$((($# + fan_in - 1) / fan_in)) first file
    definitions >"$work/definitions"
    for ((first = 1; first <= $#; first += size)); do
        printf -v file '%s/%06d.profdata' "$work" "$first"
        printf '%q ' source "$work/definitions"
        printf '&& '
        printf '%q ' fetch "$file" "${@:first:size}"
        echo
    done | PARALLEL_SHELL=bash parallel --plain --jobs "$fan_in" --retries "$tries"
}

# combine OUTPUT: merges the profiles in $work. A bad raw file may be skipped on request, but a
# host's profile never is: --max-bad wins over --failure-mode, and the last one over any before.
combine() {
    profmerge merge "${options[@]}" --max-bad=0 -o "$1" "$work"/*.profdata
}

# serve HOST...: writes the merge of this host's files and of those hosts' to standard output.
serve() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    profmerge merge "${options[@]}" --report="$work/report" -o "$work/000000.profdata" "$directory"
    if ! grep -q '^ *"status": "ok"' "$work/report"; then
        echo "merge-hosts: $directory holds no run" >&2
        exit 1
    fi
    [ $# = 0 ] || gather "$@"
    combine -
}

repeated=$(printf '%s\n' "$@" | sort | uniq -d)
if [ -n "$repeated" ]; then
    echo "merge-hosts: named twice, and would count twice: ${repeated//$'\n'/ }" >&2
    exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if ! gather "$@"; then
    echo "merge-hosts: $output is not written, since hosts are missing" >&2
    exit 1
fi
combine "$output"
