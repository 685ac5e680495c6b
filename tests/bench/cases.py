"""What is timed."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import agreement
import googletest
import workloads as sets
from plans import (
    Bench,
    Look,
    Merge,
    Plan,
    Planner,
    check,
    compressed,
    manifest,
    update,
    weighted_values,
)
from workloads import first, real
from workshop import Failure, Workshop, call

# The releases that read each raw version, where that may not be the newest installed.
_READERS = {5: (12, 11, 10), 7: (13,), 8: (14, 15, 16, 17), 9: (18,)}


@dataclass(frozen=True)
class Case:
    name: str
    plan: Planner
    least_release: int = 14  # of the compiler and llvm-profdata
    in_chart: bool = False


def _program(build: googletest.Build) -> Callable[[Bench], Path]:
    return lambda bench: googletest.program(bench.shop, build)


def _correlated(build: googletest.Build, option: str, runs: int | None = None) -> Merge:
    return Merge(first(runs or build.runs, real(build)), file_options={option: _program(build)})


def _remapping(bench: Bench) -> Path:
    """Renames every other function."""
    shown = call(bench.shop.peer, "show", "--all-functions", sets.PLAIN(bench.shop)[0]).decode()
    names = [line.strip(" :") for line in shown.splitlines() if line.startswith("  _Z")]
    path = bench.folder / "remapping"
    path.write_text("".join(f"{name} {name}B3new\n" for name in names[::2]))
    return path


def _raw_version(version: int) -> Planner:
    """Each llvm-profdata reads one raw version."""

    def plan(bench: Bench) -> Plan:
        files = sets.raw_version(version)
        for release in _READERS.get(version, ()):
            if shutil.which(f"llvm-profdata-{release}"):
                return Merge(files, peer_release=release)(bench)
        nearest = "merges the same counts in its own raw version"
        return Merge(files, peer_inputs=sets.PLAIN, nearest=nearest)(bench)

    return plan


def _mixed_formats(shop: Workshop) -> list[Path]:
    return [*sets.COVERAGE(shop)[:8], *sets.SHARDS(shop)[:8], *sets.TEXT(shop)[:4]]


def _raw_and_its_index(shop: Workshop) -> list[Path]:
    return [sets.COVERAGE(shop)[0], sets.SHARDS(shop)[0]]


def of_directory(directory: Path) -> Case:
    """A merge of all the files below it."""

    def plan(bench: Bench) -> Plan:
        files = sorted(path for path in directory.resolve().rglob("*") if path.is_file())
        if not files:
            raise Failure(f"{directory} holds no files")

        def shows(option: str) -> bool:
            command = [bench.shop.peer, "show", option, str(files[0])]
            return not subprocess.run(command, capture_output=True).returncode

        is_sampled = not shows("--instr") and shows("--sample")
        return Merge(lambda _: files, "--sample" if is_sampled else "")(bench)

    return Case(str(directory), plan, in_chart=True)


_ONE_RAW, _ONE_LARGE = first(1, sets.COVERAGE), first(1, sets.LARGE)
_ONE_SAMPLE = first(1, sets.SAMPLE_BINARY)
_SHOW_ALL = "show --all-functions --counts"
_FLATTEN = "--sample --convert-sample-profile-layout=flat"

CASES = [
    # Raw profiles.
    Case("coverage", Merge(sets.COVERAGE), in_chart=True),
    Case("rust-like-sparse", Merge(sets.RUST, "--sparse"), in_chart=True),
    Case("pgo", Merge(sets.PGO), in_chart=True),
    Case("many-binaries", Merge(sets.MANY_BINARIES), in_chart=True),
    Case("small-files", Merge(sets.SMALL_FILES), in_chart=True),
    Case("one-file", Merge(_ONE_RAW), in_chart=True),
    Case("one-file-pgo", Merge(first(1, sets.PGO))),
    Case("tiny", Merge(first(2, sets.SMALL_FILES))),
    Case("raw-v4", _raw_version(4)),
    Case("raw-v5", _raw_version(5)),
    Case("raw-v7", _raw_version(7)),
    Case("raw-v8", _raw_version(8)),
    Case("raw-v9", _raw_version(9)),
    Case("raw-v11", _raw_version(11)),
    Case("raw-32-bit", Merge(sets.NARROW)),
    Case("raw-big-endian", Merge(sets.SWAPPED)),
    Case("single-byte", Merge(sets.BYTES), 15),
    Case("mcdc", Merge(sets.MCDC), 18),
    Case("temporal", Merge(sets.TEMPORAL), 17),
    Case("vtables", Merge(sets.VTABLES, "--keep-vtable-symbols"), 19),
    Case("correlate-binary", _correlated(googletest.BY_BINARY, "--binary-file"), 18),
    Case("correlate-binary-one", _correlated(googletest.BY_BINARY, "--binary-file", 1), 18),
    Case("correlate-debug", _correlated(googletest.BY_DEBUG_INFO, "--debug-info"), 18, True),
    Case("correlate-debug-one", _correlated(googletest.BY_DEBUG_INFO, "--debug-info", 1), 18),
    # Indexed and text profiles.
    Case("indexed-shards", Merge(sets.SHARDS), in_chart=True),
    Case("indexed-sparse-shards", Merge(sets.SPARSE_SHARDS, "--sparse")),
    Case("indexed-pgo", Merge(sets.PGO_SHARDS)),
    Case("indexed-vtables", Merge(sets.VALUE_SHARDS, "--keep-vtable-symbols"), 19),
    Case("indexed-million", Merge(sets.MILLION), in_chart=True),
    Case("indexed-tiny", Merge(sets.SMALL_INDEXED)),
    Case("text-in", Merge(sets.TEXT), in_chart=True),
    Case("text-out", Merge(_ONE_LARGE, "--text")),
    Case("text-out-pgo", Merge(first(24, sets.PGO), "--text")),
    Case("text-tiny", Merge(sets.SMALL_TEXT, "--text")),
    Case("mixed-formats", Merge(_mixed_formats)),
    # Options of merge.
    Case("weights", Merge(sets.SOME_COVERAGE, weights=(1, 7, 1000))),
    Case("weights-pgo", weighted_values(first(100, sets.PGO))),
    Case("sparse", Merge(sets.SOME_COVERAGE, "--sparse")),
    Case("filter", Merge(sets.SOME_COVERAGE, "--function=Matcher|Action --no-function=^_ZNSt"), 18),
    Case("filter-large", Merge(_ONE_LARGE, "--function=(cache|queue)_[a-z]+[0-9]*7E"), 18),
    Case("remapping", Merge(sets.PLAIN, file_options={"--remapping-file": _remapping})),
    Case("gzip", compressed(sets.GZIP, sets.SOME_COVERAGE, "gzip")),
    Case("zstd", compressed(sets.ZSTD, sets.SOME_COVERAGE, "zstd")),
    Case("update", update(sets.SHARDS, sets.SOME_COVERAGE)),
    Case("update-large", update(sets.LARGE, first(2, sets.PLAIN))),
    Case("update-remove", update(sets.SHARDS, sets.SOME_COVERAGE, removes_inputs=True)),
    Case("update-remove-small", update(sets.SMALL_INDEXED, first(2000, sets.SMALL_FILES), True)),
    Case("manifest-weights", manifest(sets.PLAIN, "weight")),
    Case("manifest-shares", manifest(sets.PLAIN, "share")),
    # Other commands.
    Case("check", check(sets.SOME_COVERAGE)),
    Case("check-indexed", check(sets.SHARDS)),
    Case("diff", Look("diff", sets.LARGE, None, "overlap", status=1)),
    Case("diff-same", Look("diff", _raw_and_its_index, None, "overlap")),
    Case("show-summary", Look("show --detailed-summary", _ONE_LARGE)),
    Case("show-all", Look(_SHOW_ALL, _ONE_LARGE), in_chart=True),
    Case("show-raw", Look(_SHOW_ALL, _ONE_RAW)),
    Case("show-topn", Look("show --topn=1000", _ONE_LARGE, agreement.ranking)),
    Case("show-function", Look("show --counts --function=77E", _ONE_LARGE)),
    Case("show-values", Look(f"{_SHOW_ALL} --ic-targets --memop-sizes", first(1, sets.PGO_SHARDS))),
    Case("show-binary-ids", Look("show --binary-ids", _ONE_RAW)),
    Case("show-covered", Look("show --covered", _ONE_LARGE), 15),
    Case("show-text", Look("show --all-functions --counts --text", _ONE_LARGE)),
    Case("show-json", Look("show --json", _ONE_RAW, agreement.shown_functions, _SHOW_ALL)),
    Case("show-tiny", Look(_SHOW_ALL, first(1, sets.SMALL_INDEXED))),
    Case("overlap", Look("overlap", sets.LARGE), in_chart=True),
    Case("overlap-raw", Look("overlap", first(2, sets.COVERAGE))),
    Case("overlap-pgo", Look("overlap", first(2, sets.PGO_SHARDS))),
    Case("order", Look("order", sets.traces, agreement.unordered_lines), 17, True),
    # Sample profiles.
    Case("sample-text-in", Merge(sets.SAMPLE_TEXT, "--sample")),
    Case("sample-extbinary", Merge(sets.SAMPLE_BINARY, "--sample"), in_chart=True),
    Case("sample-text-out", Merge(sets.SAMPLE_BINARY, "--sample --text")),
    Case("sample-one-file", Merge(_ONE_SAMPLE, "--sample")),
    Case(
        "sample-compress",
        Merge(
            sets.SAMPLE_BINARY, "--sample --extbinary --compress-all-sections", has_library=False
        ),
    ),
    Case("sample-flatten", Merge(sets.SAMPLE_BINARY, _FLATTEN, has_library=False), 17),
    Case("sample-contexts", Merge(sets.CONTEXTS, "--sample")),
    Case("sample-tiny", Merge(sets.SMALL_SAMPLES, "--sample")),
    Case("sample-show", Look("show --sample", _ONE_SAMPLE)),
    Case("sample-show-json", Look("show --sample --json", _ONE_SAMPLE, agreement.document), 16),
    Case("sample-overlap", Look("overlap --sample", first(2, sets.SAMPLE_BINARY))),
]
