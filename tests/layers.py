#!/usr/bin/env python3
"""Checks the includes of lib/ and cmd/ against the layers of docs/architecture.md.

usage: layers.py ROOT
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the top. A folder may include itself and those below. FAMILY is each folder that is left.
LAYERS = """
    cmd cmd/FAMILY cmd/family cmd/options cmd/ui
    lib/api lib/include lib/analysis lib/update lib/inputs lib/merge lib/formats lib/formats/FAMILY
    lib/object lib/profile lib/io lib/base lib/os
""".split()

# The only modules outside a family's folders that may know it.
KNOW_FAMILIES = {
    "cmd/families", "cmd/supplement", "lib/analysis/supplement", "lib/api/reader",
    "lib/api/settings",
}

# Every host has these: those of ISO C, POSIX threads, the compiler's and those of our libraries.
EVERYWHERE = {f"{name}.h" for name in """
    assert ctype errno float inttypes limits math stdalign stdarg stdatomic stdbool stddef stdint
    stdio stdlib string time pthread immintrin
    dwarf elfutils/libdw elfutils/libdwelf gelf libdeflate libelf md5 xxhash yaml zlib zstd
    zstd_errors
""".split()}

GENERATED = {"version.h"}
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def place_of(path: Path) -> tuple[int, str | None]:
    """The depth of a file's layer, and the family that it belongs to, if any."""
    for folder in path.parents:
        if folder.as_posix() in LAYERS:
            return LAYERS.index(folder.as_posix()), None
        if (layer := (folder.parent / "FAMILY").as_posix()) in LAYERS:
            return LAYERS.index(layer), folder.name
    sys.exit(f"{path}: its folder is in no layer")


def module_of(path: Path) -> str:
    return path.with_suffix("").as_posix()


def resolve(root: Path, includer: Path, name: str) -> Path:
    for start in includer.parts[0], "lib", "lib/include":
        if (root / start / name).exists():
            return Path(start, name)
    sys.exit(f"{includer}: {name} is not a path from lib/ or cmd/")


def judge(includer: Path, included: Path) -> str | None:
    (depth, family), (its_depth, its_family) = place_of(includer), place_of(included)
    if its_depth < depth:
        return "points up"
    if its_family not in (None, family) and module_of(includer) not in KNOW_FAMILIES:
        return "goes past the table of families"
    if included.is_relative_to("lib/os") and not includer.is_relative_to("lib/os"):
        return None if included == Path("lib/os/os.h") else "goes past os/os.h"
    return None


def faults(root: Path) -> Iterator[str]:
    uses: dict[str, set[str]] = {}
    for file in sorted([*root.glob("cmd/**/*.[ch]"), *root.glob("lib/**/*.[ch]")]):
        path = file.relative_to(root)
        for opening, name in INCLUDE.findall(file.read_text()):
            if opening == "<":
                if name not in EVERYWHERE and not path.is_relative_to("lib/os"):
                    yield f"{path}: <{name}> is a system header, which only lib/os may include"
            elif name not in GENERATED:
                included = resolve(root, path, name)
                if fault := judge(path, included):
                    yield f"{path}: the include of {name} {fault}"
                elif module_of(included) != module_of(path):
                    uses.setdefault(module_of(path), set()).add(module_of(included))
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as circle:
        yield "these include each other in a circle: " + " <- ".join(circle.args[1])


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
