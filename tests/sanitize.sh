#!/usr/bin/env bash
# sanitize.sh address|thread BUILD [SUITE...]: builds under that sanitizer, and runs those suites or
# else its quick ones. `address` includes UBSan.
set -euo pipefail
tests=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/builds.sh
source "$tests/builds.sh"

if [ "$1" = address ]; then
    sanitizers=address,undefined suites=(unit damage fuzz)
else
    sanitizers=thread suites=(unit threads)
fi
[ $# -eq 2 ] || suites=("${@:3}")
configure_sanitized "$2" "$sanitizers"
without_aslr "$tests/run.sh" "$2" --timeout-multiplier=4 "${suites[@]/#/--suite=}"
