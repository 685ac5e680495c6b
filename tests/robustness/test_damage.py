"""Folders of damaged files, through the real program with little memory. damage_test.c tries each
file by itself."""

import re

import pytest
from shortages import memory_cap
from support import THOROUGH, all_cases, flags, merge, run, runs

CASES = ["clang9-ir", "clang13-ir", "clang18-mcdc", "clang22-ppc32-ir", "clang22-shared-lib-ir",
         "clang22-temporal-block-coverage", "clang22-vtable", "clang22-correlate-binary-mcdc",
         "clang23-mcdc", "indexed9-frontend", "indexed17-temporal", "indexed22-vtable"]
if THOROUGH:
    CASES = all_cases()
STRIDE = 1 if THOROUGH else 13
# Other flags make a file of another kind, which stops a merge and is not damage.
FLAG_BYTES = range(8, 16)


def damaged_copies(whole):
    for at in range(1, len(whole), STRIDE):
        yield f"cut-{at}", whole[:at]
        if at not in FLAG_BYTES:
            yield f"changed-{at}", whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_refused_files_add_nothing_wherever_they_stand(case, as_text, tmp_path):
    first, *good = runs(case)
    whole = merge("--text", *flags(case), first) if as_text else first.read_bytes()
    names = []
    for name, contents in damaged_copies(whole):
        (tmp_path / name).write_bytes(contents)
        names.append(name)

    def attempt(threads, inputs):
        # Traces follow the order of the inputs, so none is kept.
        result = run("merge", "--instr", "--failure-mode=warn", "--allow-mixed-kinds", *flags(case),
                     "--temporal-profile-max-trace-length=0", f"-j{threads}", *inputs,
                     cwd=tmp_path, **memory_cap(256))
        verdicts = re.findall(r"(?m)^warning: ((?:cut|changed)-\d+): (.*)", result.err)
        in_part = re.compile("only counters are merged|other functions count")
        return result.stdout, {name: why for name, why in verdicts if not in_part.search(why)}

    output, refused = attempt(1, [*names, *good])
    assert len(refused) > len(names) / 4
    assert attempt(4, [*good, *reversed(names)]) == (output, refused)
    assert attempt(1, [*good, *(name for name in names if name not in refused)]) == (output, {})
