#!/bin/sh
# A two-stage PGO build with CMake. Leaves optimised/collatz in the current folder.
set -eu
source=$(dirname "$0")
export CC="${CC:-clang}"

cmake -S "$source" -B training -DCMAKE_BUILD_TYPE=Release -DPGO_TRAIN=ON
cmake --build training --target profile

cmake -S "$source" -B optimised -DCMAKE_BUILD_TYPE=Release \
    -DPGO_PROFILE="$PWD/training/collatz.profdata"
cmake --build optimised
