"""Damaged, unusual and extreme sample profiles."""

import json
import re
import zlib

import pytest
from samples import (DATA, FUNCTIONS, MAX_DEPTH, NAMES, Function, random_profile, save,
                     to_extbinary, to_gcov, to_text, uleb)
from support import merge, run

GOOD = DATA / "inlined.prof"
ONE_NAME = (NAMES, 0, uleb(1) + b"f\0")


def encoded(form):
    if form == "gcc":
        return to_gcov(list(random_profile(5, 2).items()))
    return merge(form, GOOD)


def chain(depth):
    return "f:1:1\n" + "".join(f"{' ' * level}1: f:1\n" for level in range(1, depth + 1))


def binary_chain(depth):
    body = uleb(1, 0, 1, 0, 1) + uleb(1, 0, 0, 1, 0, 1) * (depth - 1) + uleb(1, 0, 0, 1, 0, 0)
    return to_extbinary(ONE_NAME, (FUNCTIONS, 0, body))


@pytest.mark.parametrize("form", ["--binary", "--extbinary", "--compress-all-sections", "gcc"])
def test_every_cut_is_refused_and_adds_nothing(tmp_path, form):
    whole = encoded(form)
    cuts = [save(tmp_path / f"{size:04}", whole[:size]) for size in range(9, len(whole))]
    result = run("merge", "--failure-mode=all", GOOD, tmp_path)
    assert result.stdout == merge(GOOD)
    placed = re.findall(r"(?m)^warning: (\S+): Truncated .*\(at offset \d+\)$", result.err)
    assert placed == [str(path) for path in cuts]


@pytest.mark.parametrize("form", ["--binary", "--extbinary", "--compress-all-sections", "gcc"])
def test_changed_bytes_count_whole_or_not_at_all(tmp_path, form):
    whole = encoded(form)
    for at in range(9, len(whole)):
        save(tmp_path / f"{at:04}", whole[:at] + bytes([whole[at] ^ 0x81]) + whole[at + 1:])
    report = json.loads(run("check", "--sample", "--report=-", tmp_path, status=1).out)
    bad = [entry["path"] for entry in report["inputs"] if entry["status"] == "bad"]
    assert len(bad) > 20
    assert merge("--failure-mode=all", "-j2", *bad, GOOD) == merge(GOOD)


@pytest.mark.parametrize("text, cause, line", [
    ("f:1:1\n 1: 1\nnonsense\n", "Expected 'mangled_name:NUM:NUM', found nonsense", 3),
    ("f:1:1\n 1: BAD\n", "Expected 'NUM[.NUM]: NUM[ mangled_name:NUM]*', found  1: BAD", 2),
    ("f:1:1\n 1: 1 g\n", "found  1: 1 g", 2),
    ("f:1:1\n 65536.1: 1\n", "found  65536.1: 1", 2),
    (f"f:1:1\n\n 1: {2**64}\n", "Expected", 3),
    ("f:1:1\n !CFGChecksum: 1\n 1: 1\n", "Found non-metadata after metadata", 3),
    ("f:1:1\n !Unknown: 1\n", "Expected", 2),
    ("f:1:1\n[f:1 @ g]:1:1\n", "with and without a context", 2),
    ("[f:x @ g]:1:1\n", "for each caller", 1),
    ("function:1:1\n 1: 1\0\n", "NUL byte", 2),
])
def test_bad_text_gets_its_cause_and_line(tmp_path, text, cause, line):
    path = save(tmp_path / "bad", text)
    result = run("merge", "--failure-mode=all", path, GOOD)
    assert result.err.startswith(f"warning: {path}: ") and cause in result.err
    assert result.err.endswith(f"(at line {line})\n")
    assert result.stdout == merge(GOOD)


@pytest.mark.parametrize("content, cause", [
    (to_extbinary(version=104), "format version 104"),
    (to_extbinary(ONE_NAME, (FUNCTIONS, 0, uleb(0, 1, 0, 0, 0))), "function name table"),
    (to_extbinary(ONE_NAME, (FUNCTIONS, 0, uleb(0, 0, 0, 1, 65536, 0, 0, 0, 0))), "line offset"),
    (to_extbinary((NAMES, 0, uleb(2**60))), "Truncated"),
    (to_extbinary((NAMES, 0, uleb(1) + b"f\0g\0")), "left over"),
    (to_extbinary((NAMES, 1, uleb(2**40, 9) + zlib.compress(b"\0"))), "Uncompress failure"),
    (uleb(0x5350524F46343202, 103), "compact form"),
])
def test_bad_binary_gets_its_cause(content, cause):
    assert cause in run("merge", "--sample", "-", input=content, status=1).err


def test_unknown_sections_and_short_hashes_are_read():
    content = to_extbinary((NAMES, 1 << 32, uleb(1, 77)), (99, 0, b"new"),
                           (FUNCTIONS, 0, uleb(2, 0, 9, 0, 0)))
    assert merge("--text", "-", input=content) == b"77:9:2\n"


@pytest.mark.parametrize("save_as", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", "\r"),
    lambda text: "\ufeff" + text,
    lambda text: text.rstrip(),
    lambda text: "\n# comment\n" + text.replace("\n", " \t\n  \n  # comment\n"),
])
def test_text_as_people_save_it(tmp_path, save_as):
    assert merge(save(tmp_path / "in", save_as(GOOD.read_text()))) == merge(GOOD)


def test_text_is_read_across_windows(tmp_path):
    profile = random_profile(2, 2500) | {"x" * 600_000: Function(5, 1)}
    text = to_text(profile)
    assert merge("--text", save(tmp_path / "in", text.replace("\n", "\r\n"))).decode() == text


def test_missing_space_is_read_as_compilers_do_with_a_warning():
    result = run("merge", "--text", "-", input=b"f:1:1\n 1:125\n")
    assert result.out == "f:1:1\n 1: 25\n" and "no space after its location" in result.err


@pytest.mark.parametrize("name", [
    "a\nb:1:1", " f", "#f", "[f]", "f:1 g", "12 f", "vtables f", "\ufefff", "\t",
])
def test_name_that_text_cannot_hold_is_refused(name):
    content = to_gcov([(name, Function())])
    assert "cannot be written as text" in run("merge", "--text", "-", input=content, status=1).err
    assert name.encode() in merge("-", input=content)


@pytest.mark.parametrize("text", [
    b"\x1ff:1:0\n", b"\x28\xb5\x2f\xfdzstd:1:0\n", b"f:2:0\n\x02second:1:0\n",
])
def test_text_that_would_pass_for_another_format_opens_with_a_comment(text):
    binary = merge("-", input=b"# a comment\n" + text)
    written = merge("--text", "-", input=binary)
    assert written == b"# Sample profile\n" + text
    assert merge("-", input=written) == binary


def test_deepest_inlining_works_everywhere(tmp_path):
    path = save(tmp_path / "deep", chain(MAX_DEPTH))
    assert merge("--text", "-", input=merge(path)).decode() == chain(MAX_DEPTH)
    assert merge("-", input=binary_chain(MAX_DEPTH)) == merge(path)
    assert run("show", path).out.count("inlined callee") == MAX_DEPTH
    assert run("show", "--json", path).out.count('"callsites"') == MAX_DEPTH
    assert run("show", "--show-format=yaml", path).out.count("callsites:") == MAX_DEPTH
    assert merge("--text", "--convert-sample-profile-layout=flat", path).startswith(b"f:1001:")


@pytest.mark.parametrize("make", [
    lambda: chain(MAX_DEPTH + 1).encode(),
    lambda: binary_chain(MAX_DEPTH + 1),
    lambda: binary_chain(300_000),
    lambda: to_gcov([("f", Function())])[:-4] + b"\1\0\0\0" + (bytes(12) + b"\1\0\0\0") * 300_000,
    lambda: b"[" + b"f:1 @ " * (MAX_DEPTH + 1) + b"f]:1:1\n",
])
def test_deeper_inlining_is_refused(make):
    assert "more than 1000 deep" in run("merge", "-", input=make(), status=1).err
