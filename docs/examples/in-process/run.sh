#!/bin/sh
# Builds and runs a program that merges its own counters. Leaves runner.profdata.
set -eu

# shellcheck disable=SC2046 # pkg-config gives several words
"${CC:-clang}" -fprofile-instr-generate -fcoverage-mapping "$(dirname "$0")/runner.c" -o runner \
    $(pkg-config --cflags --libs profmerge) -Wl,-rpath,"$(pkg-config --variable=libdir profmerge)"
./runner
