#!/usr/bin/env bash
# Renews testdata/llvm22: runs the tests that use it, and stores what llvm-profdata 22 writes for
# each command that they ask about.
set -euo pipefail
cd "$(dirname "$0")/.."
llvm-profdata-22 --version >/dev/null
rm -f testdata/llvm22/*.json
grep -rl --include='test_*.py' --exclude=test_stored.py '^from stored import' tests |
    PROFMERGE_TEST_STORING=1 PYTHONDONTWRITEBYTECODE=1 xargs pytest-3 -q
