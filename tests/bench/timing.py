"""Runs the contenders of one case in turn, and notes their times and peak memory."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from workshop import Failure, Word

_MOST_ROUNDS = 25
# Short runs are the noisy ones, so one turn repeats them.
_TURN_SECONDS, _MOST_REPEATS = 0.15, 3


class Role(Enum):
    """The value also names the contender's output."""

    COMMAND = "profmerge"
    LIBRARY = "library"
    MEMORY = "from-memory"
    PEER = "llvm-profdata"
    READ = "read"
    UNPACK = "unpack"


@dataclass
class Contender:
    processes: list[list[Word]]  # started together
    prepare: Callable[[], object] = lambda: None  # before each run, and not timed
    status: int = 0
    prints_seconds: bool = False  # and those count, not the life of the process


@dataclass
class Race:
    folder: Path  # the working directory
    contenders: dict[Role, Contender]
    inputs: list[Path]  # all that any contender reads

    def output(self, role: Role) -> Path:
        return self.folder / f"{role.value}.out"


@dataclass(frozen=True)
class Conditions:
    jobs: int
    is_cold: bool
    least_rounds: int
    seconds: float  # further rounds start until these have passed


@dataclass
class Timings:
    rounds: list[dict[Role, float]]
    peak_mib: dict[Role, float]

    def __contains__(self, role: Role) -> bool:
        return role in self.rounds[0]

    def seconds(self, role: Role) -> float:
        return statistics.median(times[role] for times in self.rounds)

    def ratio(self, above: Role, below: Role) -> float:
        """Taken within each round, where both met the same load."""
        return statistics.median(times[above] / times[below] for times in self.rounds)


def _evict(files: Sequence[Path]) -> None:
    for file in filter(Path.exists, files):
        with file.open("rb") as opened:
            os.fdatasync(opened)  # the kernel keeps dirty pages
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def _confined(jobs: int) -> Iterator[None]:
    """Children inherit the processors, so commands without -j get no more than the others."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:jobs])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _run(race: Race, role: Role, is_cold: bool, prefix: Sequence[Word] = ()) -> float:
    contender, log = race.contenders[role], race.folder / f"{role.value}.log"
    race.output(role).unlink(missing_ok=True)
    contender.prepare()
    if is_cold:
        _evict(race.inputs)
    with log.open("wb") as errors:
        output = errors.fileno() if contender.prints_seconds else subprocess.DEVNULL
        start = time.perf_counter()
        running = [
            subprocess.Popen([*prefix, *words], cwd=race.folder, stdout=output, stderr=errors)
            for words in contender.processes
        ]
        statuses = {process.wait() for process in running}
        seconds = time.perf_counter() - start
    if statuses != {contender.status}:
        said = log.read_text(errors="replace").strip()[-300:]
        raise Failure(f"{role.value} ended with status {max(statuses, key=abs)}: {said}")
    return float(log.read_text()) if contender.prints_seconds else seconds


def _peak_mib(race: Race, role: Role) -> float:
    # A child of this process would report our own peak, if that is higher.
    report = race.folder / "peak"
    _run(race, role, is_cold=False, prefix=["time", "--quiet", "--format=%M", "-o", report])
    return int(report.read_text()) / 1024


def _turn(race: Race, role: Role, is_cold: bool) -> float:
    end = time.monotonic() + _TURN_SECONDS
    times = [_run(race, role, is_cold)]
    while len(times) < _MOST_REPEATS and time.monotonic() < end:
        times.append(_run(race, role, is_cold))
    return statistics.median(times)


def measure(race: Race, conditions: Conditions) -> Timings:
    with _confined(conditions.jobs):
        # These first runs also fill the page cache.
        weighed = (Role.COMMAND, Role.PEER)
        timings = Timings([], {role: _peak_mib(race, role) for role in weighed})
        rounds, end = timings.rounds, time.monotonic() + conditions.seconds
        while len(rounds) < conditions.least_rounds or (
            len(rounds) < _MOST_ROUNDS and time.monotonic() < end
        ):
            rounds.append({role: _turn(race, role, conditions.is_cold) for role in race.contenders})
    return timings
