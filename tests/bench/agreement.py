"""Whether two results say the same. Only llvm-profdata is trusted to read a binary profile."""

import json
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path

from workshop import call

# Reduces a result to its facts, in any order. The second argument names llvm-profdata.
Reading = Callable[[Path, str], Iterable[Hashable]]

_UNKNOWN_TARGET = b"** External Symbol **"
_VALUES = re.compile(rb"(?m)^(?:[^#\n].*:\d+\n)+")
_TRACES = re.compile(rb"# Num Temporal Profile Traces:\n(\d+)\n#.*\n(\d+)\n((?:.+\n)*)\n")


def _ordered_site(match: re.Match[bytes]) -> bytes:
    """llvm-profdata leaves open the order of equal counts, and how unknown targets pair up."""
    values = match[0].splitlines()
    known = sorted(value for value in values if not value.startswith(_UNKNOWN_TARGET))
    unknown = sum(int(v.rpartition(b":")[2]) for v in values if v.startswith(_UNKNOWN_TARGET))
    return b"%s\n%s:%d\n" % (b"\n".join(known), _UNKNOWN_TARGET, unknown)


def _text_facts(text: bytes) -> Iterator[bytes]:
    if traces := _TRACES.search(text):
        kept, seen, listed = traces.groups()
        yield b"%s of %s traces" % (kept, seen)
        if kept == seen:  # else each program has drawn its own sample
            yield from listed.split(b"# Weight:\n")
        text = text[: traces.start()] + text[traces.end() :]
    header = re.match(rb"(?:[#:].*\n)*", text)
    assert header
    yield header[0]
    for record in text[header.end() :].split(b"\n\n"):
        counts, mark, values = record.partition(b"# Num Value Kinds:")
        yield counts + mark + _VALUES.sub(_ordered_site, values + b"\n")


def text_profile(path: Path, _peer: str) -> Iterable[Hashable]:
    return _text_facts(path.read_bytes())


def indexed_profile(path: Path, peer: str) -> Iterable[Hashable]:
    has_vtables = b"--keep-vtable-symbols" in call(peer, "merge", "--help")
    options = ["--keep-vtable-symbols"] if has_vtables else []
    yield from _text_facts(call(peer, "merge", "--text", *options, path, "-o", "-"))
    yield from call(peer, "show", "--detailed-summary", path).splitlines()


def sample_profile(path: Path, peer: str) -> Iterable[Hashable]:
    return re.split(rb"\n(?! )", call(peer, "merge", "--sample", "--text", path, "-o", "-"))


def lines(path: Path, _peer: str) -> Iterable[Hashable]:
    """In their order."""
    return enumerate(path.read_bytes().split(b"\n"))


def unordered_lines(path: Path, _peer: str) -> Iterable[Hashable]:
    return path.read_bytes().split(b"\n")


def ranking(path: Path, _peer: str) -> Iterable[Hashable]:
    """Without the names, since any of the functions with one count may be listed."""
    return enumerate(re.sub(rb"(?m)^  .*, max", b"", path.read_bytes()).split(b"\n"))


def shown_functions(path: Path, _peer: str) -> Iterable[Hashable]:
    """The counts of a front-end profile, from `show` as JSON or as text."""
    text = path.read_text()
    if text.startswith("{"):
        functions = json.loads(text)["profiles"][0]["functions"]
        return ((f["name"], f["hash"], *f["counts"]) for f in functions)
    entry = r"(?m)^  (\S.*):\n +Hash: (\w+)\n.*\n +Function count: (\d+)\n +Block counts: (.*)"
    return (
        (name, function_hash, int(first), *json.loads(rest))
        for name, function_hash, first, rest in re.findall(entry, text)
    )


def document(path: Path, _peer: str) -> Iterable[Hashable]:
    return (json.dumps(entry, sort_keys=True) for entry in json.loads(path.read_bytes()))


def difference(reading: Reading, ours: Path, theirs: Path, peer: str) -> str | None:
    if not ours.stat().st_size:
        return f"{ours.name} is empty"
    if ours.read_bytes() == theirs.read_bytes():
        return None
    got, wanted = Counter(reading(ours, peer)), Counter(reading(theirs, peer))
    if not wanted:
        return f"nothing could be read from {theirs.name}"
    for path, surplus in ((ours, got - wanted), (theirs, wanted - got)):
        if surplus:
            return f"only {path.name} has {next(iter(surplus))!r:.300}"
    return None
