"""Real profiles of every format, against what the LLVM release that made them merges."""

import pytest
from support import (
    TESTDATA,
    call,
    flags,
    from_text,
    merge,
    merged,
    reference,
    runs,
    unordered,
    version_of,
)

VERSIONS = {
    "clang9-frontend": 5,
    "clang9-ir": 5,
    "rust1.95-coverage": 12,
    "rust1.95-pgo": 12,
    "clang12-frontend": 6,
    "clang12-ir": 5,
    "clang13-ir": 7,
    "clang14-ir": 7,
    "clang14-m32-ir": 7,
    "clang17-temporal": 10,
    "clang18-mcdc": 11,
    "clang19-frontend": 12,
    "clang22-frontend": 13,
    "clang22-coverage": 13,
    "clang22-ir": 12,
    "clang22-mcdc": 13,
    "clang22-vtable": 12,
    "clang22-m32-ir": 12,
    "clang22-ppc32-ir": 12,
    "clang22-uncompressed": 13,
    "clang22-single-byte": 13,
    "clang22-temporal": 12,
    "clang22-temporal-block-coverage": 12,
    "clang22-entry-first": 12,
    "clang22-loop-entries": 12,
    "clang22-entry-coverage": 12,
    "clang22-csir": 12,
    "clang22-shared-lib-ir": 12,
    "clang22-continuous-ir-values": 12,
    "clang22-edited-source": 13,
    "clang22-no-build-id": 13,
    "clang22-correlate-binary-mcdc": 13,
    "clang22-m32-correlate-binary": 13,
    "clang22-correlate-debug-info": 12,
    "clang22-correlate-dwarf4": 12,
    "clang23-ir": 13,
    "clang23-mcdc": 13,
    "indexed9-frontend": 5,
    "indexed17-temporal": 10,
    "indexed18-mcdc": 11,
    "indexed22-vtable": 13,
    "indexed22-csir-plus-ir": 13,
}


def expected(case):
    return TESTDATA / "expected" / f"{case}.profdata"


@pytest.mark.parametrize("case", VERSIONS)
def test_content_and_version(case):
    output = merge(*flags(case), *runs(case))
    assert version_of(output) == VERSIONS[case]
    got = merged("--keep-vtable-symbols", "-", input=output)
    assert got and got == merged("--keep-vtable-symbols", expected(case))


@pytest.mark.parametrize(
    "case", ["clang22-frontend", "clang22-mcdc", "clang22-single-byte", "clang22-no-build-id"]
)
def test_same_bytes_as_llvm_22(case):
    assert merge("--for-llvm=22", *runs(case)) == expected(case).read_bytes()


@pytest.mark.parametrize("case", ["clang22-ir", "indexed22-vtable", "indexed9-frontend"])
def test_text_is_that_of_llvm_22(case):
    words = ["merge", "--text", *flags(case), *runs(case)]
    theirs = from_text(call(reference(), *words).stdout)
    assert unordered(merged(*words[2:])) == unordered(theirs)


def test_big_endian_call_targets_survive():
    targets = {
        value
        for record in merged(*runs("clang14-s390x-ir")).values()
        for site in record.values.get(0, [])
        for value, _ in site
    }
    assert any("area" in target for target in targets)
