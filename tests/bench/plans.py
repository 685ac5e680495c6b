"""The kinds of case, and the commands that each sets side by side."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import agreement
from timing import Conditions, Contender, Race, Role
from workloads import Workload
from workshop import Word, Workshop


@dataclass(frozen=True)
class Bench:
    """What a case is set up with."""

    shop: Workshop
    build: Path
    conditions: Conditions
    folder: Path  # the case's own


@dataclass
class Plan:
    race: Race
    # None if the results cannot be compared, and only the exit statuses are checked.
    reading: agreement.Reading | None
    # What llvm-profdata does instead, if it lacks the feature.
    nearest: str = ""
    release: int | None = None  # of llvm-profdata, if that is not the usual one
    # A command that replaces llvm-profdata's result with a sounder one, after the timing.
    correction: Sequence[Word] = ()

    @property
    def peer(self) -> str:
        return str(self.race.contenders[Role.PEER].processes[0][0])


Planner = Callable[[Bench], Plan]


def _to(role: Role) -> list[Word]:
    return ["-o", f"{role.value}.out"]


def _ours(bench: Bench, *words: Word) -> Contender:
    return Contender([[bench.build / "cmd/profmerge", *words, *_to(Role.COMMAND)]])


def _theirs(peer: str, *words: Word) -> Contender:
    return Contender([[peer, *words, *_to(Role.PEER)]])


def _each_file(bench: Bench, files: Sequence[Path], *command: str) -> Contender:
    """A process for each job, over its share of the files."""
    jobs = min(bench.conditions.jobs, len(files))
    if jobs == len(files):
        return Contender([[*command, file] for file in files])
    for job in range(jobs):
        (bench.folder / f"share-{job}").write_bytes(b"\0".join(map(bytes, files[job::jobs])))
    return Contender([["xargs", "-0", "-a", f"share-{job}", *command] for job in range(jobs)])


def _race(bench: Bench, ours: Contender, theirs: Contender, inputs: Sequence[Path]) -> Race:
    read = _each_file(bench, inputs, "cat")
    contenders = {Role.COMMAND: ours, Role.PEER: theirs, Role.READ: read}
    return Race(bench.folder, contenders, list(inputs))


def _list_file(bench: Bench, name: str, files: Sequence[Path], weights: Sequence[int]) -> list[str]:
    lines = (b"%d,%s\n" % (weight, bytes(file)) for file, weight in zip(files, cycle(weights)))
    (bench.folder / name).write_bytes(b"".join(lines))
    return ["-f", name]


@dataclass(frozen=True)
class Merge:
    """A merge by the command and, where it has the options, by the library."""

    inputs: Workload
    options: str = ""
    weights: Sequence[int] = (1,)  # in rotation
    # Options that name a further file for the merge to read.
    file_options: dict[str, Callable[[Bench], Path]] = field(default_factory=dict)
    has_library: bool = True
    peer_release: int | None = None
    # The same counts in a form that llvm-profdata reads, and what that form is.
    peer_inputs: Workload | None = None
    nearest: str = ""

    def __call__(self, bench: Bench) -> Plan:
        release = self.peer_release or bench.shop.release
        files = self.inputs(bench.shop)
        peer_files = self.peer_inputs(bench.shop) if self.peer_inputs else files
        further = {option: find(bench) for option, find in self.file_options.items()}
        options = [*self.options.split(), *(f"{o}={file}" for o, file in further.items())]
        options += ["-j", str(bench.conditions.jobs)]

        words = [f"--for-llvm={release}"] * ("--sample" not in options) + options
        ours = [*words, *_list_file(bench, "inputs", files, self.weights)]
        theirs = [*options, *_list_file(bench, "peer-inputs", peer_files, self.weights)]
        peer = _theirs(f"llvm-profdata-{release}", "merge", *theirs)
        race = _race(bench, _ours(bench, "merge", *ours), peer, files)
        race.inputs += [*further.values(), *set(peer_files).difference(files)]
        if self.has_library:
            race.contenders |= _library(bench, ours)
        return Plan(race, _merge_reading(options), self.nearest, self.peer_release)


def _merge_reading(options: Sequence[str]) -> agreement.Reading:
    if "--sample" in options:
        return agreement.sample_profile
    return agreement.text_profile if "--text" in options else agreement.indexed_profile


def _library(bench: Bench, words: Sequence[Word]) -> dict[Role, Contender]:
    command = [bench.build / "tests/bench/library_merge", *words]
    contenders = {Role.LIBRARY: Contender([[*command, *_to(Role.LIBRARY)]])}
    if not bench.conditions.is_cold:
        from_memory = [*command, "--from-memory", *_to(Role.MEMORY)]
        contenders[Role.MEMORY] = Contender([from_memory], prints_seconds=True)
    return contenders


def weighted_values(inputs: Workload) -> Planner:
    """llvm-profdata drops the weight of a value that is new to its site. It gets the right sums
    from a list that repeats each file instead."""

    def plan(bench: Bench) -> Plan:
        weights = (1, 2, 3)
        result = Merge(inputs, weights=weights)(bench)
        files = [file for file, n in zip(inputs(bench.shop), cycle(weights)) for _ in range(n)]
        repeated = _list_file(bench, "repeated", files, [1])
        result.correction = [result.peer, "merge", *repeated, *_to(Role.PEER)]
        return result

    return plan


def compressed(packed: Workload, plain: Workload, tool: str) -> Planner:
    def plan(bench: Bench) -> Plan:
        result = Merge(packed, peer_inputs=plain, nearest="merges the unpacked files")(bench)
        result.race.contenders[Role.UNPACK] = _each_file(bench, packed(bench.shop), tool, "-tq")
        return result

    return plan


def _merge_by(bench: Bench, merge: Merge, *words: Word) -> Plan:
    """Beside llvm-profdata's `merge`, profmerge gets its inputs from `words`."""
    plan = merge(bench)
    options = [f"--for-llvm={bench.shop.release}", "-j", str(bench.conditions.jobs)]
    plan.race.contenders[Role.COMMAND] = _ours(bench, "merge", *options, *words)
    return plan


def update(old: Workload, new: Workload, removes_inputs: bool = False) -> Planner:
    def plan(bench: Bench) -> Plan:
        output, files = old(bench.shop)[0], new(bench.shop)
        spool = bench.folder / "spool"
        spool.mkdir()
        copies = {spool / file.name: file for file in files} if removes_inputs else {}
        words = ["--remove-inputs", spool.name] if copies else _list_file(bench, "new", files, [1])
        nearest = "merges the old output and the inputs" + ", and removes none" * removes_inputs
        whole = Merge(lambda _: [output, *files], has_library=False, nearest=nearest)
        result = _merge_by(bench, whole, "--update", *words)
        result.race.inputs += [*copies, result.race.output(Role.COMMAND)]

        def restore() -> None:
            for copy, original in (copies | {result.race.output(Role.COMMAND): output}).items():
                shutil.copyfile(original, copy)

        result.race.contenders[Role.COMMAND].prepare = restore
        return result

    return plan


def manifest(inputs: Workload, key: str) -> Planner:
    """One folder twice, at 1 to 3: as weights and as shares, that comes to the same counts."""

    def plan(bench: Bench) -> Plan:
        files, amounts = inputs(bench.shop), (1, 3)
        (bench.folder / "runs").symlink_to(files[0].parent)
        entries = "".join(f"  - {{path: runs, {key}: {amount}}}\n" for amount in amounts)
        (bench.folder / "mix.yaml").write_text(f"inputs:\n{entries}")
        twice = [file for file in files for _ in amounts]
        nearest = "merges a list with weights"
        merge = Merge(lambda _: twice, weights=amounts, has_library=False, nearest=nearest)
        return _merge_by(bench, merge, "--manifest=mix.yaml")

    return plan


def check(inputs: Workload) -> Planner:
    def plan(bench: Bench) -> Plan:
        result = Merge(inputs, has_library=False, nearest="merges the files")(bench)
        words = ["check", "-j", str(bench.conditions.jobs), "-f", "inputs"]
        result.race.contenders[Role.COMMAND] = Contender([[bench.build / "cmd/profmerge", *words]])
        result.reading = None
        return result

    return plan


@dataclass(frozen=True)
class Look:
    """A command that reads a profile or two and writes text."""

    words: str
    inputs: Workload
    reading: agreement.Reading | None = agreement.lines
    peer_words: str = ""  # if llvm-profdata lacks the feature
    status: int = 0

    def __call__(self, bench: Bench) -> Plan:
        files = self.inputs(bench.shop)
        ours = _ours(bench, *self.words.split(), *files)
        ours.status = self.status
        theirs = _theirs(bench.shop.peer, *(self.peer_words or self.words).split(), *files)
        nearest = self.peer_words and f"runs {self.peer_words}"
        return Plan(_race(bench, ours, theirs, files), self.reading, nearest)
