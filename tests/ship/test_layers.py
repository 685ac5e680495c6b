"""The check of includes, which `./dev lint` runs on the sources, finds each sort of fault."""

from pathlib import Path

import pytest
from support import call

CHECK = Path(__file__).parent.parent / "layers.py"
SOUND = {
    "cmd/main.c": ['"io/source.h"', "<stdio.h>"],
    "cmd/families.c": ['"instr/commands.h"'],
    "cmd/instr/commands.h": ['"formats/instr/raw/format.h"'],
    "lib/merge/merger.h": ['"io/source.h"'],
    "lib/formats/instr/raw/format.h": ['"io/source.h"'],
    "lib/formats/sample/reader.h": [],
    "lib/io/source.h": ['"io/lines.h"', '"os/os.h"'],
    "lib/io/lines.h": [],
    "lib/os/os.h": [],
    "lib/os/posix/files.h": ["<unistd.h>"],
}


def check(root, files):
    for name, includes in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("".join(f"#include {include}\n" for include in includes))
    return call(CHECK, root, status=None)


def test_a_sound_tree_passes(tmp_path):
    result = check(tmp_path, SOUND)
    assert (result.returncode, result.err) == (0, "")


@pytest.mark.parametrize("file, include, fault", [
    ("lib/io/output.c", '"merge/merger.h"', "points up"),
    ("lib/os/posix/files.c", '"io/lines.h"', "points up"),
    ("lib/io/output.c", "<unistd.h>", "is a system header"),
    ("cmd/show.c", "<sys/stat.h>", "is a system header"),
    ("lib/io/output.c", '"os/posix/files.h"', "goes past os/os.h"),
    ("lib/merge/worker.c", '"formats/sample/reader.h"', "goes past the table"),
    ("cmd/instr/show.c", '"formats/sample/reader.h"', "goes past the table"),
    ("lib/io/lines.c", '"io/source.h"', "in a circle"),
    ("lib/other/new.c", '"io/source.h"', "is in no layer"),
])
def test_a_fault_fails(file, include, fault, tmp_path):
    result = check(tmp_path, SOUND | {file: [include]})
    assert result.returncode == 1 and fault in result.err
