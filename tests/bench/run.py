#!/usr/bin/env -S python3 -B
"""Times profmerge beside llvm-profdata and a plain read of the inputs, and compares the results.

The exit status is 1 if a case fails, if results disagree, or if something that llvm-profdata also
does is less than twice as fast. Workloads are made on first use, and kept in
~/.cache/profmerge-bench. Use an idle machine.
"""

import argparse
import filecmp
import platform
import re
import shutil
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import agreement
import chart
from cases import CASES, Case, of_directory
from plans import Bench, Plan
from results import LEGEND, Result, Table, details
from timing import Conditions, Role, measure
from workshop import PROCESSORS, Failure, Workshop, call, newest_release

_BUILD = Path(__file__).resolve().parents[2] / "build"


def parse_arguments() -> tuple[argparse.Namespace, list[Case]]:
    parser = argparse.ArgumentParser(
        "./dev bench", description=__doc__, epilog="Cases: " + " ".join(c.name for c in CASES)
    )
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN", help="run the cases that match, as in 'show-*'")
    add("-d", "--directory", action="append", default=[], type=Path, help="merge your own profiles")
    add("-j", type=int, default=PROCESSORS, metavar="N", help="use N processors (default: all)")
    add("--quick", action="store_true", help="use small workloads and few rounds")
    add("--cold", action="store_true", help="evict the inputs from the page cache before each run")
    add("--markdown", action="store_true", help="print the table as Markdown")
    add("--chart", type=Path, metavar="FILE.svg", help="draw the main cases, or those chosen")
    add("--details", type=Path, metavar="FILE", help="list the commands, worst ratio first")
    add("--build", type=Path, default=_BUILD, metavar="DIRECTORY", help="time another build")
    arguments = parser.parse_intermixed_args()

    if not 1 <= arguments.j <= PROCESSORS:
        parser.error(f"-j takes 1 to {PROCESSORS}, the number of processors")
    for pattern in arguments.patterns:
        if not any(fnmatchcase(case.name, pattern) for case in CASES):
            parser.error(f"no case matches {pattern}")
    for directory in arguments.directory:
        if not directory.is_dir():
            parser.error(f"{directory} is not a directory")
    patterns = arguments.patterns or ([] if arguments.directory else ["*"])
    cases = [case for case in CASES if any(fnmatchcase(case.name, p) for p in patterns)]
    return arguments, cases + [of_directory(directory) for directory in arguments.directory]


def disagreement(plan: Plan) -> str | None:
    race, ours = plan.race, plan.race.output(Role.COMMAND)
    for role in (Role.LIBRARY, Role.MEMORY):
        if role in race.contenders and not filecmp.cmp(ours, race.output(role), shallow=False):
            return f"{race.output(role).name} is not the same as {ours.name}"
    if plan.correction:
        call(*plan.correction, cwd=race.folder)
    if plan.reading:
        return agreement.difference(plan.reading, ours, race.output(Role.PEER), plan.peer)
    return None


def run_case(case: Case, shop: Workshop, build: Path, conditions: Conditions) -> Result:
    """The case's folder stays, so that its commands can be repeated by hand."""
    folder = shop.cache / shop.scale / "cases" / re.sub(r"[^\w-]", "_", case.name)
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    plan = case.plan(Bench(shop, build, conditions, folder))
    result = Result(case, plan, measure(plan.race, conditions), disagreement(plan))
    if not result.disagreement:
        for role in Role:
            plan.race.output(role).unlink(missing_ok=True)
    return result


def describe(conditions: Conditions) -> str:
    model = re.search(r"(?m)^model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = f"{conditions.jobs} core{'s' * (conditions.jobs > 1)}"
    cache = "cold" if conditions.is_cold else "warm"
    return f"{cores} of {model[1] if model else platform.machine()}, {cache} page cache"


def write_files(
    arguments: argparse.Namespace, results: Sequence[Result], table: Table, peer: str, setting: str
) -> None:
    if arguments.details:
        lines = details(results, table.name_width)
        arguments.details.write_text("".join(f"{line}\n" for line in lines))
    charted = {
        result.case.name: result.speed_up()
        for result in results
        if (result.case.in_chart or arguments.patterns) and not result.disagreement
    }
    if arguments.chart and charted:
        arguments.chart.write_text(chart.draw(charted, f"profmerge beside {peer}", setting))


def main() -> int:
    arguments, cases = parse_arguments()
    shop = Workshop(newest_release(), arguments.quick)
    rounds, seconds = (1, 0.3) if arguments.quick else (2, 2.0)
    conditions = Conditions(arguments.j, arguments.cold, rounds, seconds)
    setting = describe(conditions) + ", small workloads" * arguments.quick
    table = Table(max(len(case.name) for case in cases), arguments.markdown)

    print(f"Beside {shop.peer}, on {setting}.\n\n{table.head()}", flush=True)
    results, faults = [], []
    for case in cases:
        if case.least_release > shop.release:
            print(f"{case.name}: skipped, as it needs LLVM {case.least_release}", file=sys.stderr)
            continue
        try:
            results.append(run_case(case, shop, arguments.build.resolve(), conditions))
            print(table.row(results[-1]), flush=True)
        except (Failure, OSError) as error:
            faults.append(f"{case.name}: {error}")
        # After each case, so that an interrupted run leaves what it has.
        write_files(arguments, results, table, shop.peer, setting)
    print(f"\n{LEGEND}", flush=True)
    faults += [f"{result.case.name}: {result.fault}" for result in results if result.fault]
    for fault in faults:
        print(f"FAILED {fault}", file=sys.stderr)
    return 1 if faults or not results else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as failure:
        sys.exit(f"bench: {failure}")
