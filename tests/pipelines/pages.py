#!/usr/bin/env python3
"""Compares profmerge's order with llvm-profdata's, by the pages that held-out traces touch."""

import argparse
import subprocess
from dataclasses import dataclass

PAGE_SIZE = 4096
FUNCTION_ALIGNMENT = 16


@dataclass
class Rating:
    pages: float  # a trace's mean, with functions at their real sizes
    area: float  # under the page fault curve, as the order file states it


def lines_of(*command: str) -> list[str]:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def symbol_sizes(binary: str) -> dict[str, int]:
    rows = (line.split() for line in lines_of("nm", "--print-size", "--defined-only", binary))
    return {row[3]: int(row[1], 16) for row in rows if len(row) == 4}


def read_traces(program: str, profile: str) -> list[list[str]]:
    traces: list[list[str]] = []
    for line in lines_of(program, "show", "--temporal-profile-traces", profile):
        if line.startswith("  Temporal Profile Trace"):
            traces.append([])
        elif traces:
            traces[-1].append(line.strip().rpartition(";")[2])
    return traces


def lay_out(order: list[str], sizes: dict[str, int]) -> dict[str, range]:
    """The pages of each function of an order file."""
    pages, address = {}, 0
    for symbol in dict.fromkeys(line for line in order if line in sizes):
        end = address + sizes[symbol]
        pages[symbol] = range(address // PAGE_SIZE, (end - 1) // PAGE_SIZE + 1)
        address = end + -end % FUNCTION_ALIGNMENT
    return pages


def rate(program: str, profile: str, binary: str, held_out: int) -> Rating:
    """Functions that only held-out traces call are in no order file, and do not count."""
    order = lines_of(program, "order", profile, f"--num-test-traces={held_out}")
    pages = lay_out(order, symbol_sizes(binary))
    touched = sum(
        len({page for symbol in trace for page in pages.get(symbol, ())})
        for trace in read_traces(program, profile)[-held_out:]
    )
    return Rating(touched / held_out, float(order[1].split()[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profile")
    parser.add_argument("binary")
    parser.add_argument("held_out", type=int, help="the number of traces to keep aside")
    parser.add_argument("programs", nargs="+", help="paths of profmerge and llvm-profdata")
    arguments = parser.parse_args()
    for program in arguments.programs:
        rating = rate(program, arguments.profile, arguments.binary, arguments.held_out)
        print(f"{program}: {rating.pages:.1f} pages, area {rating.area:.0f}")


if __name__ == "__main__":
    main()
