"""Real workloads: GoogleTest's own tests, built with each kind of instrumentation and run."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from workshop import Failure, Workshop, call, for_each

SOURCES = Path("/usr/src/googletest")
_INCLUDES = [
    f"-I{SOURCES / part / folder}"
    for part in ("googletest", "googlemock")
    for folder in (".", "include")
]
_FRAMEWORK = ("googletest/src/gtest-all.cc", "googletest/src/gtest_main.cc")
_UNIT_TESTS = "googletest/test/gtest_unittest.cc"
_PRINTER_TESTS = "googletest/test/googletest-printers-test.cc"
_MOCK_TESTS = (
    "googlemock/src/gmock-all.cc",
    "googlemock/test/gmock-actions_test.cc",
    "googlemock/test/gmock-matchers-arithmetic_test.cc",
    "googlemock/test/gmock-matchers-comparisons_test.cc",
    "googlemock/test/gmock-matchers-containers_test.cc",
    "googlemock/test/gmock-matchers-misc_test.cc",
    "googlemock/test/gmock-more-actions_test.cc",
)
_COVERAGE = "-fprofile-instr-generate -fcoverage-mapping"


@dataclass(frozen=True)
class Build:
    name: str
    flags: str
    tests: tuple[str, ...]
    runs: int


COVERAGE = Build("coverage", _COVERAGE, (_UNIT_TESTS, _PRINTER_TESTS, *_MOCK_TESTS), 200)
PGO = Build("pgo", "-O1 -fno-inline -fprofile-generate", (_PRINTER_TESTS,), 400)
TEMPORAL = Build(
    "temporal", "-fprofile-generate -mllvm -pgo-temporal-instrumentation", (_UNIT_TESTS,), 100
)
BY_BINARY = Build(
    "by-binary", f"{_COVERAGE} -mllvm -profile-correlate=binary", (_PRINTER_TESTS,), 200
)
BY_DEBUG_INFO = Build(
    "by-debug-info",
    "-g -fprofile-generate -mllvm -profile-correlate=debug-info -mllvm -disable-vp",
    (_PRINTER_TESTS,),
    200,
)


def program(shop: Workshop, build: Build) -> Path:
    def fill(folder: Path) -> None:
        compiler = [shop.compiler, "-std=c++17", "-w", *build.flags.split()]
        sources = [SOURCES / source for source in (*build.tests, *_FRAMEWORK)]
        for_each(lambda source: call(*compiler, *_INCLUDES, "-c", source, cwd=folder), sources)
        objects = sorted(folder.iterdir())
        call(*compiler, "-pthread", "-Wl,--build-id", *objects, "-o", folder / "tests")
        for file in objects:
            file.unlink()

    return shop.folder(f"programs/{build.name}", fill) / "tests"


def _run_shard(tests: Path, shard: int, shards: int, profile: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {
            "LLVM_PROFILE_FILE": str(profile),
            "GTEST_TOTAL_SHARDS": str(shards),
            "GTEST_SHARD_INDEX": str(shard),
            "GTEST_FILTER": "-*Death*",
            "TEST_TMPDIR": f"{scratch}/",
        }
        # A test that fails leaves as good a profile as one that passes.
        subprocess.run([tests], env=environment, cwd=scratch, capture_output=True)
    if not profile.exists() or not profile.stat().st_size:
        raise Failure(f"{tests} left no profile for shard {shard} of {shards}")


def runs(shop: Workshop, build: Build) -> list[Path]:
    """One raw profile for each shard of the tests."""

    def fill(folder: Path) -> None:
        tests, shards = program(shop, build), shop.scaled(build.runs)
        for_each(lambda i: _run_shard(tests, i, shards, folder / f"{i:03}.profraw"), range(shards))

    return shop.files(f"gtest-{build.name}", fill)
