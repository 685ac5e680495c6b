"""Where the output goes, and what names can do to it."""

import hashlib
import os
import pty
import re

import pytest
from support import from_text, merge, merged, run, runs, write_text

RAW = runs("clang22-ir")


def named(tmp_path, name):
    """An indexed profile of one function whose name may hold any bytes."""
    stand_in = b"n" * len(name)
    data = merge(write_text(tmp_path / "stand-in", {(stand_in.decode(), 1): [7]}, header=""))
    start = data.index(hashlib.md5(stand_in).digest()[:8])
    path = tmp_path / "named.profdata"
    path.write_bytes(
        data[:start]
        + hashlib.md5(name).digest()[:8]
        + data[start + 8 : start + 24]
        + name
        + data[start + 24 + len(name) :]
    )
    return path


def test_replacing_keeps_the_mode_and_follows_links(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    os.symlink("target", link)
    merge(RAW[0], "-o", link)
    target.chmod(0o640)
    old = os.open(target, os.O_RDONLY)
    merge(*RAW, "-o", link)
    assert link.is_symlink() and target.read_bytes() == merge(*RAW)
    assert target.stat().st_mode & 0o777 == 0o640
    assert os.read(old, 1 << 20) == merge(RAW[0])
    assert sorted(os.listdir(tmp_path)) == ["link", "target"]


def test_devices_and_descriptors_are_written_directly(tmp_path):
    merge(*RAW, "-o", "/dev/null")
    assert merge(*RAW, "-o", "/dev/stdout") == merge(*RAW)
    with open(tmp_path / "out", "w+b") as redirected:
        run("merge", *RAW, "-o", "/dev/stdout", stdout=redirected)
        assert redirected.read() == merge(*RAW)


def test_binary_output_to_a_terminal_is_refused():
    _, terminal = pty.openpty()
    assert "terminal" in run("merge", *RAW, stdout=terminal, status=1).err


def test_stats():
    lines = run("merge", "--stats", "-j2", *RAW).err.splitlines()
    figures = dict(re.fullmatch(r"(\D+?) +([\d.]+)( \w+)?", line).groups()[:2] for line in lines)
    assert figures["files"] == "3" and figures["bytes"] == str(sum(p.stat().st_size for p in RAW))
    assert (figures["layouts decoded"], figures["layouts reused"]) == ("1", "2")
    assert figures["records"] == str(3 * len(merged(*RAW)))
    assert float(figures["reading"]) > 0 and float(figures["peak memory"]) > 0


def test_malloc_perturb_does_not_fill_the_reserved_heap(monkeypatch):
    def peak_mib(filler):
        monkeypatch.setenv("MALLOC_PERTURB_", filler)
        said = run("merge", "--stats", "-j1", *RAW).err
        return float(re.search(r"peak memory +([\d.]+)", said)[1])

    assert peak_mib("77") < peak_mib("0") + 32


@pytest.mark.parametrize(
    "name",
    [b"f\n1\n1\n9\ng", b"a\rb", b"\x1b[2J", b"a\0b", b"#f", b":ir", b" f", b"f ", b"123", b"$8"],
)
def test_text_refuses_a_name_that_would_not_read_back(name, tmp_path):
    path = named(tmp_path, name)
    assert merge("-", input=merge(path)) == merge(path)
    for command in (["merge"], ["show", "--all-functions"]):
        result = run(*command, "--text", path, status=1)
        assert "cannot represent the name" in result.err and not result.stdout


@pytest.mark.parametrize(
    "name",
    [
        b'say "hi"',
        b"\xff\xfe",
        b"\xef\xbb\xbff",
        b"---",
        b"a:1:2",
        b"$s4main",
        b"-[A b:c:]",
        b"adcg*704",
    ],
)
def test_text_keeps_any_other_name(name, tmp_path):
    path = named(tmp_path, name)
    text = merge("--text", path)
    assert list(from_text(text)) == [(name.decode(errors="surrogateescape"), 1)]
    assert merge("-", input=text) == merge(path)


def test_names_cannot_forge_lines_or_drive_a_terminal(tmp_path):
    name = b"f:\n  \x1b]0;x\x07\xc2\x9b\xff\xc3\xa9"
    path = named(tmp_path, name)
    escaped = "f:\\x0a  \\x1b]0;x\\x07\\xc2\\x9b\\xffé"
    for words in (["--all-functions"], ["--covered"], ["--topn=1"], ["--chart"]):
        assert escaped in run("show", *words, path).out
    hostile = tmp_path / "a\x1b[31m\nb"
    hostile.write_bytes(path.read_bytes())
    message = run("merge", f"--weighted-input={2**63},{hostile}").err
    assert message == f"{tmp_path}/a\\x1b[31m\\x0ab: {escaped}: counter overflow\n"
