"""What is given as a profile by mistake is called what it is."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from support import merge, merged, run, runs, write_text

RAW = runs("clang22-ir")[0]
SAMPLES = b"main:100:3\n 1: 50\n"


def tar(contents):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo("profiles/a")
        member.size = len(contents)
        archive.addfile(member, io.BytesIO(contents))
    return packed.getvalue()


def zipped(contents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a", contents)
    return packed.getvalue()


FILES = {
    "tar": (tar(RAW.read_bytes()), "a tar archive"),
    "tar of samples": (tar(SAMPLES), "a tar archive"),
    "tar.gz": (gzip.compress(tar(RAW.read_bytes())), "a tar archive"),
    "large tar.gz": (gzip.compress(tar(bytes(3 << 20))), "a tar archive"),
    "zip": (zipped(SAMPLES), "a zip archive"),
    "xz": (lzma.compress(SAMPLES), "compressed with xz"),
    "bzip2": (bz2.compress(SAMPLES), "compressed with bzip2"),
    "gzip twice": (gzip.compress(gzip.compress(SAMPLES)), "compressed twice"),
    "program": (Path(sys.executable).read_bytes()[:4096], "an ELF program"),
    "lfs": (b"version https://git-lfs.github.com/spec/v1\noid sha256:12\nsize 9\n", "a Git LFS"),
    "gcda": (b"adcg*22B" + bytes(8), "gcov's .gcda"),
    "fdata": (b"1 main 1a 1 f 0 0 42\n1 f 8 1 f 10 0 7\n", "a profile of BOLT's"),
    "perf": (b"PERFILE2h" + bytes(7), "a recording of perf's"),
    "lcov": (b"TN:\nSF:a.c\nDA:1,1\n", "a coverage report"),
    "json": (b'{"data": []}', "JSON"),
    "html": (b"<!DOCTYPE html>\n<html>\n", "XML or HTML"),
    "yaml": (b"---\nkey: value\n", "YAML"),
    "utf-16": (":ir\nf\n1\n1\n1\n".encode("utf-16"), "UTF-16"),
    "apple double": (b"\0\x05\x16\x07\0\x02\0\0Mac OS X", "the attributes that macOS"),
    "finder": (b"\0\0\0\x01Bud1\0\0\x10\0", "a folder's settings"),
    "zeros": (bytes(4096), "zeros"),
}


@pytest.mark.parametrize("kind", FILES)
def test_it_is_named_by_every_command(kind, tmp_path):
    contents, words = FILES[kind]
    path = tmp_path / "file"
    path.write_bytes(contents)
    for command in "merge", "merge --sample", "check", "show", "order", f"overlap {RAW}":
        result = run(*command.split(), path, status=1)
        said = result.out + result.err
        assert f"it is {words}" in said, command
        assert "failure-mode" not in said and "forgot" not in said
    assert f"it is {words}" in run("diff", path, RAW, status=2).err
    assert "--failure-mode" in run("merge", path, RAW, status=1).err


@pytest.mark.parametrize("name", ["MZ_init", "gcda", "{anon}", "<lambda>", "TN:f", "---"])
def test_a_function_may_have_such_a_name(name, tmp_path):
    path = write_text(tmp_path / "p", {(name, 1): [7]}, header="")
    assert merged("-", input=merge("--text", path))[name, 1].counts == [7]
    assert merge("--text", "-", input=f"{name}:7:1\n 1: 7\n".encode()).startswith(name.encode())


@pytest.mark.parametrize("command", ["merge", "check", "show"])
def test_a_missing_path_with_a_star_gets_a_hint(command, tmp_path):
    for name, has_hint in ("*.profraw", True), ("a.profraw", False):
        result = run(command, name, cwd=tmp_path, status=1)
        assert "No such file" in result.out + result.err
        assert ("glob" in result.out + result.err) == has_hint


def test_a_directory_without_inputs_is_an_empty_input(tmp_path):
    lost = tmp_path / "lost"
    (lost / "sub").mkdir(parents=True)
    result = run("merge", RAW, lost)
    assert result.stdout == merge(RAW) and "1 of 2 inputs is empty" in result.err
    assert str(lost) in result.err
    assert str(lost) in run("merge", "--strict", RAW, lost, status=1).err
    assert f"{lost}: empty" in run("check", RAW, lost).out
    assert run("merge", "--dump-input-file-list", RAW, lost).out == f"1,{RAW}\n"
    assert f"no input files specified: {lost} holds" in run("merge", lost, status=1).err
    run("check", lost, status=1)


def test_check_with_strict_fails_on_an_empty_input(tmp_path):
    (tmp_path / "killed").touch()
    run("check", "--strict", RAW)
    run("check", RAW, tmp_path)
    assert "killed: empty" in run("check", "--strict", RAW, tmp_path, status=1).out
