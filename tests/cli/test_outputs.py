"""Where the output goes, and what names can do to it."""

import os
import pty
import re

import pytest
from names import named
from support import PLAIN_POSIX, PROFMERGE
from support import call, from_text, merge, merged, peak_mib, run, runs, tool

RAW = runs("clang22-ir")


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


@pytest.fixture
def in_container(tmp_path):
    """Runs a shell command where the file `host` is mounted as `work/out`."""
    (tmp_path / "work").mkdir()
    (tmp_path / "work/out").touch()
    (tmp_path / "host").touch()

    def start(script, before="true"):
        return call(tool("unshare"), "--map-root-user", "--mount", "sh", "-c",
                    f"{before} && mount --bind host work/out && {script}", PROFMERGE, *RAW,
                    cwd=tmp_path, status=None)

    if start("true").returncode:
        pytest.skip("cannot mount")
    return start


@pytest.mark.parametrize("before", ["true", "mount --bind -o ro work work"])
@pytest.mark.parametrize("old_size", [0, 10, 1 << 20])
def test_a_file_that_cannot_be_replaced_is_overwritten(old_size, before, in_container, tmp_path):
    (tmp_path / "host").write_bytes(b"x" * old_size)
    assert in_container('"$0" merge "$@" -o work/out', before).returncode == 0
    assert (tmp_path / "host").read_bytes() == merge(*RAW)
    assert os.listdir(tmp_path / "work") == ["out"]


@pytest.mark.parametrize("before", ["true", "mount --bind -o ro work work"])
@pytest.mark.parametrize("words", ["--update", "work/out"])
def test_but_not_where_it_is_the_only_copy(words, before, in_container, tmp_path):
    merge(RAW[0], "-o", tmp_path / "host")
    result = in_container(f'"$0" merge {words} "$@" -o work/out', before)
    assert result.returncode == 1 and "cannot be replaced" in result.err
    assert (tmp_path / "host").read_bytes() == merge(RAW[0])
    assert os.listdir(tmp_path / "work") == ["out"]


def test_a_full_disk_leaves_such_a_file_whole(in_container):
    small_disk = "mount -t tmpfs -o size=4k none work && echo old > work/old && touch work/out"
    script = 'mount --bind work/old host && "$0" merge "$@" -o host; cat host'
    result = in_container(script, small_disk)
    assert len(merge(*RAW)) > 4096 and "No space left" in result.err and result.out == "old\n"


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
    assert float(figures["reading"]) > 0
    assert "peak memory" not in figures if PLAIN_POSIX else float(figures["peak memory"]) > 0


def test_malloc_perturb_does_not_fill_the_reserved_heap():
    filled, plain = (peak_mib("-j1", *RAW, env={"MALLOC_PERTURB_": byte}) for byte in ("77", "0"))
    assert filled < plain + 32


@pytest.mark.parametrize(
    "name",
    [b"f\n1\n1\n9\ng", b"a\rb", b"\x1b[2J", b"a\0b", b"#f", b":ir", b" f", b"f ", b"123", b"$8",
     b"\xef\xbb\xbff"],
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
        b"---",
        b"a:1:2",
        b"$s4main",
        b"-[A b:c:]",
        b"adcg*704",
        b"\x28\xb5\x2f\xfdzstd",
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
