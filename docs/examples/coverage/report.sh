#!/bin/sh
# A coverage report: a table on standard output, and coverage.lcov and html/ in the current folder.
set -eu
source=$(dirname "$0")/..
llvm_cov=${LLVM_COV:-llvm-cov}

"${CC:-clang}" -fprofile-instr-generate -fcoverage-mapping "$source/collatz.c" -o collatz

# The runs of an earlier build would count too.
rm -rf raw
for limit in 10 100 1000; do
    LLVM_PROFILE_FILE=raw/%p.profraw ./collatz "$limit"
done
profmerge merge --sparse -o coverage.profdata raw

"$llvm_cov" report collatz --instr-profile=coverage.profdata
"$llvm_cov" export collatz --instr-profile=coverage.profdata --format=lcov >coverage.lcov
"$llvm_cov" show collatz --instr-profile=coverage.profdata --format=html --output-dir=html
