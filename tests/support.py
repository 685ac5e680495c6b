"""What the tests share: running the program, and reading and writing small profiles."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
TESTDATA = ROOT / "testdata"
FAULTS = TESTDATA / "faults"
PROGRAMS = ROOT / "tests/programs"
BUILD = Path(os.environ.get("PROFMERGE_BUILD", ROOT / "build"))
# For another processor, this is a script that starts the program under an emulator.
PROFMERGE = os.environ.get("PROFMERGE", str(ROOT / "build/cmd/profmerge"))
MAX = 2**64 - 1
CALLS, SIZES, VTABLES = range(3)
UNKNOWN = "** External Symbol **"

# An empty value means no.
ALL = bool(os.environ.get("PROFMERGE_TEST_ALL"))
EMULATED = bool(os.environ.get("PROFMERGE_EMULATED"))
SANITIZED = bool(os.environ.get("PROFMERGE_SANITIZED"))
PLAIN_POSIX = os.environ.get("PROFMERGE_HOST") == "posix"
# Than that of Python and the compilers.
OTHER_LIBC = bool(os.environ.get("PROFMERGE_OTHER_LIBC"))
# The long forms of tests would take hours on these.
THOROUGH = ALL and not EMULATED and not SANITIZED

shares_libc = pytest.mark.skipif(OTHER_LIBC, reason="the library is built for another C library")
takes_inputs = pytest.mark.skipif(PLAIN_POSIX, reason="POSIX cannot show an input to be idle")

# The user's own setting would change the version that is written.
os.environ.pop("PROFMERGE_LLVM", None)


def call(*command, status=0, env=None, **options):
    """Runs a command and checks its exit status, unless that is None. Output is bytes, with
    decoded copies in .out and .err. Skips the test if it needs libelf and the build lacks it."""
    environment = os.environ | (env or {})
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | options
    result = subprocess.run([str(word) for word in command], env=environment, **options)
    result.out = (result.stdout or b"").decode(errors="surrogateescape")
    result.err = (result.stderr or b"").decode(errors="surrogateescape")
    if "built without libelf" in result.err:
        pytest.skip("needs libelf")
    assert status in (None, result.returncode), f"status {result.returncode}: {result.err}"
    return result


def run(*arguments, **options):
    return call(PROFMERGE, *arguments, **options)


def merge(*arguments, **options):
    """The bytes that a merge writes."""
    return run("merge", *arguments, **options).stdout


def peak_mib(*arguments, **options):
    """The most memory that a merge holds."""
    if PLAIN_POSIX:
        said = call(tool("time"), "--format=%M", PROFMERGE, "merge", *arguments, **options).err
        return int(said.split()[-1]) / 1024
    stats = run("merge", "--stats", *arguments, **options).err
    return float(re.search(r"peak memory +([\d.]+)", stats)[1])


def all_cases():
    """The folders of testdata that hold runs."""
    return sorted(path.parent.name for path in TESTDATA.glob("*/run1.*"))


def runs(case):
    """The profiles in one folder of testdata."""
    return sorted(p for p in (TESTDATA / case).iterdir() if p.name not in ("flags", "prog"))


def flags(case):
    """The options that merging that folder takes."""
    path = TESTDATA / case / "flags"
    words = path.read_text().split() if path.exists() else []
    return [word.replace("=prog", f"={path.with_name('prog')}") for word in words]


def version_of(indexed):
    return int.from_bytes(indexed[8:12], "little")


@dataclass
class Record:
    counts: list
    bitmap: list = field(default_factory=list)
    values: dict = field(default_factory=dict)  # kind -> sites -> (value, count) pairs


def to_text(records, header=":ir"):
    """A text profile of {(name, hash): Record or counts}."""
    lines = [header]
    for (name, function_hash), record in records.items():
        record = record if isinstance(record, Record) else Record(record)
        lines += [name, function_hash, len(record.counts), *record.counts]
        if record.bitmap:
            lines += [f"${len(record.bitmap)}", *record.bitmap]
        if record.values:
            lines.append(len(record.values))
        for kind, sites in record.values.items():
            lines += [kind, len(sites)]
            for site in sites:
                lines += [len(site), *(f"{value}:{count}" for value, count in site)]
    return "".join(f"{line}\n" for line in lines)


def write_text(path, records, header=":ir"):
    path.write_text(to_text(records, header))
    return path


def from_text(text):
    """The records of a text profile as profmerge and llvm-profdata write them."""
    if isinstance(text, bytes):
        text = text.decode(errors="surrogateescape")
    lines, records = text.split("\n"), {}
    for start in (i for i, line in enumerate(lines) if line == "# Func Hash:"):
        rest = (lines[i] for i in range(start, len(lines)) if lines[i] and lines[i][0] != "#")
        record = records[lines[start - 1], int(next(rest))] = Record([])
        record.counts = [int(next(rest)) for _ in range(int(next(rest)))]
        line = next(rest, "")
        if line[:1] == "$" and line[1:].isdigit():
            record.bitmap = [int(next(rest), 16) for _ in range(int(line[1:]))]
            line = next(rest, "")
        for _ in range(int(line) if line.isdigit() else 0):
            kind = int(next(rest))
            record.values[kind] = []
            for _ in range(int(next(rest))):
                pairs = [next(rest).rpartition(":") for _ in range(int(next(rest)))]
                site = [(int(v) if kind == SIZES else v, int(n)) for v, _, n in pairs]
                record.values[kind].append(site)
    return records


def merged(*arguments, **options):
    """The records that a merge gives."""
    return from_text(merge("--text", *arguments, **options))


def unordered(records):
    """Without the order of values, which llvm-profdata leaves open among equal counts."""
    return {
        key: (r.counts, r.bitmap, {k: [sorted(s) for s in sites] for k, sites in r.values.items()})
        for key, r in records.items()
    }


# The distribution's default release, and those that the environment insists on.
RELEASES = ["", *os.environ.get("PROFMERGE_TEST_LLVM", "").split()]


def tool(name, release=""):
    """The path of a program. Without it the test is skipped, unless its release was asked for."""
    path = shutil.which(f"{name}-{release}" if release else name)
    if not path and release in RELEASES[1:]:
        pytest.fail(f"{name}-{release} is not installed")
    return path or pytest.skip(f"needs {name} {release}")


def reference():
    """llvm-profdata 22, whose behaviour profmerge follows."""
    return tool("llvm-profdata", "22")
