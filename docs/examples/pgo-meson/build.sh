#!/bin/sh
# A two-stage PGO build with Meson. Leaves optimised/collatz in the current folder.
set -eu
source=$(dirname "$0")
export CC="${CC:-clang}"

meson setup training "$source" -Db_pgo=generate
# The runs of an earlier build would count too.
rm -rf training/raw
LLVM_PROFILE_FILE="$PWD/training/raw/%p.profraw" meson test -C training --suite training

# Clang looks for default.profdata in the folder where it runs.
meson setup optimised "$source" -Db_pgo=use
profmerge merge -o optimised/default.profdata training/raw
meson compile -C optimised --clean
meson compile -C optimised
