"""Each option of the library does what the command's does.

The structs are spelled out here as the first release had them, so a change of ABI fails too."""

from ctypes import CDLL, POINTER, Structure, byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from ctypes import create_string_buffer, sizeof, string_at

import pytest
from support import FAULTS, TESTDATA, merge, runs, shares_libc

pytestmark = shares_libc


class Options(Structure):
    _fields_ = [
        ("size", c_size_t),
        *((name, c_uint32) for name in ("flags", "encoding", "threads", "llvm_release")),
        *((name, c_uint32) for name in ("max_traces", "max_trace_length")),
        *((name, c_char_p) for name in ("include", "exclude", "remapping_file")),
        *((name, POINTER(c_char_p)) for name in ("binary_files", "debug_info_files")),
    ]


def merge_in_library(prefix, inputs, **fields):
    """The result, or the first failure's message."""
    library = CDLL(str(prefix.libraries / "libprofmerge.so.0"))
    merger, data, size, error = c_void_p(), c_void_p(), c_size_t(), create_string_buffer(2052)
    options = Options(size=sizeof(Options), **fields)
    add_file = library.profmerge_merger_add_file
    failed = (
        library.profmerge_merger_create(byref(options), byref(merger), error)
        or any(add_file(merger, bytes(path), c_uint64(1), error) for path in inputs)
        or library.profmerge_merger_finish(merger, error)
        or library.profmerge_merger_write_memory(merger, byref(data), byref(size), error)
    )
    result = error.raw[4:].partition(b"\0")[0].decode() if failed else string_at(data, size.value)
    library.profmerge_free(data)
    library.profmerge_merger_destroy(merger)
    return result


def program_of(case):
    path = TESTDATA / case / "prog"
    return path, (c_char_p * 2)(bytes(path), None)


BINARY, BINARIES = program_of("clang22-correlate-binary-mcdc")
DWARF, DWARF_FILES = program_of("clang22-correlate-debug-info")
TEMPORAL = runs("clang22-temporal")


@pytest.mark.parametrize(
    "inputs, option, fields",
    [
        (runs("clang22-coverage"), "--sparse", {"flags": 1}),
        (runs("clang22-vtable"), "--keep-vtable-symbols", {"flags": 2}),
        ([*runs("clang22-ir"), *runs("clang22-entry-first")], "--allow-mixed-kinds", {"flags": 4}),
        (runs("clang22-ir"), "--text", {"encoding": 1}),
        (runs("clang22-ir"), "--for-llvm=14", {"llvm_release": 14}),
        (TEMPORAL, "--temporal-profile-trace-reservoir-size=1", {"max_traces": 1}),
        (TEMPORAL, "--temporal-profile-max-trace-length=2", {"max_trace_length": 2}),
        (runs("clang22-ir"), "--function=^main", {"include": b"^main"}),
        (runs("clang22-ir"), "--no-function=^main", {"exclude": b"^main"}),
        (runs(BINARY.parent.name), f"--binary-file={BINARY}", {"binary_files": BINARIES}),
        (runs(DWARF.parent.name), f"--debug-info={DWARF}", {"debug_info_files": DWARF_FILES}),
    ],
)
def test_an_option_matches_the_commands(prefix, inputs, option, fields):
    result = merge_in_library(prefix, inputs, **fields)
    assert result == merge(option, *inputs)
    assert result != merge_in_library(prefix, inputs)


def test_functions_are_renamed(prefix, tmp_path):
    names, inputs = tmp_path / "names", runs("clang22-ir")
    names.write_text("main renamed\n")
    result = merge_in_library(prefix, inputs, remapping_file=bytes(names))
    assert b"renamed" in result and result == merge("-r", names, *inputs)


@pytest.fixture
def samples(tmp_path):
    path = tmp_path / "samples"
    path.write_text("main:10:1\n 1: 10\n")
    return path


@pytest.mark.parametrize("encoding, option", enumerate(["--extbinary", "--text", "--binary"]))
def test_samples_have_three_encodings(prefix, samples, encoding, option):
    assert merge_in_library(prefix, [samples], encoding=encoding) == merge(option, samples)


def test_a_family_can_be_insisted_on(prefix, samples):
    assert "this is a sample profile" in merge_in_library(prefix, [samples], flags=8)
    assert "good.profraw: " in merge_in_library(prefix, [FAULTS / "good.profraw"], flags=16)
