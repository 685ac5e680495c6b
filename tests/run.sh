#!/usr/bin/env bash
# run.sh BUILD [MESON TEST OPTION...]: runs a build's tests, and ends with the number of test cases
# that passed and failed.
set -euo pipefail
build=$1
shift
# A --wrapper becomes part of the log's name.
rm -f "$build"/meson-logs/testlog*.json
status=0
meson test -C "$build" --print-errorlogs "$@" || status=$?

logs=("$build"/meson-logs/testlog*.json)
[ -f "${logs[0]}" ] || exit "$status"

python3 - "${logs[0]}" <<'PYTHON'
import collections, json, re, sys

totals = collections.Counter()
for test in map(json.loads, open(sys.argv[1])):
    output = test.get("stdout", "")
    cases = collections.Counter()
    for number, verdict in re.findall(r"(\d+) (passed|failed|error|skipped)", output.strip().rpartition("\n")[2]):
        cases["failed" if verdict == "error" else verdict] += int(number)
    cases["passed"] += len(re.findall(r"(?m)^ok ", output))
    cases["failed"] += len(re.findall(r"(?m)^not ok ", output))
    # A program that reports no cases, or that dies before it reports a failure, is one case.
    verdict = {"OK": "passed", "SKIP": "skipped"}.get(test["result"], "failed")
    cases[verdict] = cases[verdict] or 1
    totals += cases
skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
PYTHON
exit "$status"
