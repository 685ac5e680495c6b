"""What `meson install` gives."""

import os
import re
from pathlib import Path

import pytest
from installed import CC, check_merges, copy_client, visible_symbols
from support import call, shares_libc, tool


def test_the_program_merges(prefix):
    check_merges(prefix.program, "merge")


def test_the_tool_folder_stands_in_for_llvm_profdata(prefix):
    [folder] = prefix.pkg_config("--variable=tooldir")
    assert os.listdir(folder) == ["llvm-profdata"]
    assert Path(folder, "llvm-profdata").resolve() == prefix.program
    check_merges("llvm-profdata", "merge", env={"PATH": folder})


@pytest.mark.parametrize("is_static", [False, True])
def test_a_program_builds_through_pkg_config_alone(prefix, tmp_path, is_static):
    client = prefix.compile(copy_client(tmp_path), tmp_path / "client", is_static)
    assert ("[libprofmerge.so.0]" in call("readelf", "--dynamic", client).out) != is_static
    check_merges(client, env=prefix.env)


@pytest.mark.parametrize("name", ["libprofmerge.so", "libprofmerge.a"])
def test_a_library_shows_just_what_the_header_declares(prefix, name):
    header = (prefix.path / "include/profmerge.h").read_text()
    declared = set(re.findall(r"\b(profmerge_\w+)\(", header))
    assert len(declared) > 10 and visible_symbols(prefix.libraries / name) == declared


def test_the_library_cannot_print_exit_or_read_the_environment(prefix):
    listing = call("nm", "--dynamic", "--undefined-only", prefix.libraries / "libprofmerge.so").out
    used = {line.split()[-1].partition("@")[0] for line in listing.splitlines()}
    assert "malloc" in used
    assert not used & {"stdout", "stderr", "printf", "puts", "exit", "_exit", "getenv", "signal"}


@pytest.mark.parametrize("language", ["c99", pytest.param("c++11", marks=shares_libc)])
def test_the_header_stands_alone(prefix, tmp_path, language):
    source = tmp_path / "version.c"
    source.write_text(
        "#include <profmerge.h>\n#include <stdio.h>\n"
        "int main(void) { puts(profmerge_version()); }\n"
    )
    strict = [f"-std={language}", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    flags = prefix.pkg_config("--cflags", "--libs")
    compiler = CC if language == "c99" else [tool("g++")]
    call(*compiler, *strict, source, "-o", tmp_path / "version", *flags)
    printed = call(tmp_path / "version", env=prefix.env).out
    assert printed.split() == prefix.pkg_config("--modversion")
