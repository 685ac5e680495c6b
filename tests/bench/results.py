"""The outcome of each case, as a table and in detail."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cases import Case
from plans import Plan
from timing import Role, Timings

LEAST_SPEED_UP = 2
_OURS = (Role.COMMAND, Role.LIBRARY, Role.MEMORY)
_TITLES = (
    "case",
    "ms",
    "LLVM ms",
    "read ms",
    "speed-up",
    "library",
    "in memory",
    "of read",
    "MiB",
    "LLVM MiB",
    "note",
)
LEGEND = """\
Speed-up is llvm-profdata's time over the command's. Library is the same for a program that merges
the files through libprofmerge. In memory is that for the library's calls alone, from inputs in
memory to a result in memory. Of read is the command's time over that of reading the inputs with
cat. MiB is peak resident memory. Where LLVM lacks a feature, the note says what it does instead."""


@dataclass
class Result:
    case: Case
    plan: Plan
    timings: Timings
    disagreement: str | None

    def speed_up(self, role: Role = Role.COMMAND) -> float:
        return self.timings.ratio(Role.PEER, role)

    @property
    def worst_speed_up(self) -> float:
        return min(self.speed_up(role) for role in _OURS if role in self.timings)

    @property
    def fault(self) -> str | None:
        if self.disagreement:
            return f"the results disagree: {self.disagreement}"
        if not self.plan.nearest and self.worst_speed_up < LEAST_SPEED_UP:
            return f"only {self.worst_speed_up:.2f}x as fast as llvm-profdata"
        return None


def times(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 9.95 else f"{ratio:.1f}x"


def _notes(result: Result) -> Iterator[str]:
    if result.disagreement:
        yield "THE RESULTS DISAGREE"
    if result.plan.nearest:
        yield f"LLVM {result.plan.nearest}"
    if result.plan.release:
        yield f"beside {result.plan.peer}"
    if not result.plan.reading:
        yield "only the exit status is checked"
    if Role.UNPACK in result.timings:
        ratio = result.timings.ratio(Role.COMMAND, Role.UNPACK)
        yield f"takes {times(ratio)} the time of unpacking alone"


def _cells(result: Result) -> list[str]:
    timings = result.timings
    return [
        result.case.name,
        *(f"{1e3 * timings.seconds(role):.1f}" for role in (Role.COMMAND, Role.PEER, Role.READ)),
        *(times(result.speed_up(role)) if role in timings else "" for role in _OURS),
        times(timings.ratio(Role.COMMAND, Role.READ)),
        *(f"{timings.peak_mib[role]:.0f}" for role in (Role.COMMAND, Role.PEER)),
        "; ".join(_notes(result)),
    ]


@dataclass(frozen=True)
class Table:
    name_width: int
    is_markdown: bool

    def _line(self, cells: Sequence[str]) -> str:
        if self.is_markdown:
            return f"| {' | '.join(cells)} |"
        name, *figures, note = cells
        padded = (text.rjust(max(len(title), 7)) for text, title in zip(figures, _TITLES[1:]))
        return "  ".join([name.ljust(self.name_width), *padded, note]).rstrip()

    def head(self) -> str:
        if not self.is_markdown:
            return self._line(_TITLES)
        titles = [title[0].upper() + title[1:] if title != "ms" else title for title in _TITLES]
        return f"{self._line(titles)}\n|---|{'--:|' * (len(_TITLES) - 2)}---|"

    def row(self, result: Result) -> str:
        return self._line(_cells(result))


def details(results: Sequence[Result], name_width: int) -> Iterator[str]:
    """Lines with the worst ratio first, and then what it takes to repeat each case by hand."""
    ranked, table = sorted(results, key=lambda r: r.worst_speed_up), Table(name_width, False)
    yield table.head()
    yield from map(table.row, ranked)
    for result in ranked:
        race = result.plan.race
        yield f"\n# {result.case.name}: {result.fault or times(result.worst_speed_up)}"
        for folder in sorted({file.parent for file in race.inputs}):
            yield f"# inputs: {folder}"
        yield f"cd {shlex.quote(str(race.folder))}"
        for contender in race.contenders.values():
            yield " & ".join(shlex.join(map(str, words)) for words in contender.processes)
