"""diff."""

import json

import pytest
import yaml
from support import FAULTS, SIZES, Record, flags, merge, merged, run, runs, write_text


@pytest.mark.parametrize(
    "case", ["clang22-mcdc", "clang22-temporal", "clang22-entry-coverage", "clang22-csir"]
)
def test_formats_and_versions_do_not_differ(case, tmp_path):
    raw = runs(case)[0]
    for form in ("--text", "--for-llvm=19", "--for-llvm=23"):
        merge(form, *flags(case), raw, "-o", tmp_path / "other")
        assert run("diff", raw, tmp_path / "other").out == ""


@pytest.mark.parametrize(
    "record, header",
    [
        (Record([2, 1], [1], {SIZES: [[(8, 1)], []]}), ":ir"),
        (Record([1, 2], [2], {SIZES: [[(8, 1)], []]}), ":ir"),
        (Record([1, 2], [1], {SIZES: [[(9, 1)], []]}), ":ir"),
        (Record([1, 2], [1], {SIZES: [[], [(8, 1)]]}), ":ir"),
        (Record([1, 2], [1], {SIZES: [[(8, 1)], []]}), ":fe"),
        (Record([1, 2], [1], {SIZES: [[(8, 1)], []]}), ":ir\n:temporal_prof_traces\n1\n1\n1\nf"),
    ],
)
def test_every_part_of_the_content_counts(record, header, tmp_path):
    base = write_text(tmp_path / "base", {("f", 1): Record([1, 2], [1], {SIZES: [[(8, 1)], []]})})
    assert run(
        "diff", base, write_text(tmp_path / "other", {("f", 1): record}, header), status=1
    ).out


@pytest.fixture
def pair(tmp_path):
    before = {
        ("same", 1): [50],
        ("gone", 1): [10],
        ("edited", 1): [10],
        ("woke", 1): [0],
        ("slept", 1): [30],
    }
    after = {
        ("slept", 1): [0],
        ("woke", 1): [5],
        ("edited", 2): [10],
        ("new", 1): [35],
        ("same", 1): [50],
    }
    return write_text(tmp_path / "before", before), write_text(tmp_path / "after", after)


def test_text(pair):
    assert run("diff", "--topn=2", *pair, status=1).out == (
        "5 functions before, 5 after; 3 of those in both differ\n"
        "Added (1):\n  new\nRemoved (1):\n  gone\nRehashed (1):\n  edited\n"
        "Newly covered (1):\n  woke\nNo longer covered (1):\n  slept\n"
        "Largest moves in share of the total count:\n"
        "   +35.000    0.000% ->  35.000%  new\n"
        "   -30.000   30.000% ->   0.000%  slept\n"
    )


def test_documents(pair):
    data = json.loads(run("diff", "--show-format=json", *pair, status=1).out)
    assert yaml.safe_load(run("diff", "--show-format=yaml", *pair, status=1).out) == data
    assert not data["same"] and [move["name"] for move in data["moves"]] == [
        "new",
        "slept",
        "gone",
        "woke",
    ]
    assert data["rehashed"] == [
        {
            "name": "edited",
            "before": {"hashes": ["0x0000000000000001"], "total_count": 10, "percent": 10},
            "after": {"hashes": ["0x0000000000000002"], "total_count": 10, "percent": 10},
        }
    ]
    assert json.loads(run("diff", "--show-format=json", pair[0], pair[0]).out)["same"]


def test_trouble_is_status_2(pair):
    for words in (
        [pair[0]],
        [pair[0], "nowhere"],
        [pair[0], FAULTS / "halfbad.profraw"],
        ["--what", *pair],
        [*pair, "-o", pair[1]],
    ):
        assert run("diff", *words, status=2).err


def names_by_change(before, after):
    data = json.loads(run("diff", "--show-format=json", before, after, status=1).out)
    assert not data["same"]
    lists = {key: value for key, value in data.items() if isinstance(value, list)}
    return {key: [f["name"] for f in lists[key]] for key in lists if lists[key] and key != "moves"}


def sparse(path):
    merge("--sparse", path, "-o", path.with_suffix(".sparse"))
    return path.with_suffix(".sparse")


def test_a_sparse_profile_shows_only_what_did_not_run(pair):
    before, after = map(sparse, pair)
    assert names_by_change(before, after) == {
        "rehashed": ["edited"],
        "newly_covered": ["new", "woke"],
        "no_longer_covered": ["gone", "slept"],
    }
    text = run("diff", before, after, status=1).out
    assert f"{after} may be sparse" in text and "Removed" not in text and "Added" not in text


def test_each_side_is_judged_by_itself(pair):
    assert names_by_change(pair[0], sparse(pair[1])) == {
        "added": ["new"],
        "rehashed": ["edited"],
        "newly_covered": ["woke"],
        "no_longer_covered": ["gone", "slept"],
    }
    data = json.loads(run("diff", "--show-format=json", pair[0], sparse(pair[1]), status=1).out)
    assert (data["before_may_be_sparse"], data["after_may_be_sparse"]) == (False, True)


def test_a_profile_and_its_sparse_form_differ_but_not_in_coverage(pair):
    assert names_by_change(pair[0], sparse(pair[0])) == {"never_covered": ["woke"]}
    assert names_by_change(sparse(pair[0]), pair[0]) == {"never_covered": ["woke"]}


def test_a_raw_profile_is_never_sparse(tmp_path):
    raw = runs("clang22-ir")[0]
    more = write_text(tmp_path / "more", merged(raw) | {("extra", 1): [1]})
    assert names_by_change(more, raw) == {"removed": ["extra"]}


def test_a_function_without_samples_is_not_removed(tmp_path):
    (tmp_path / "a").write_text("f:9:0\n 1: 9\ng:5:0\n 1: 5\n")
    (tmp_path / "b").write_text("f:9:0\n 1: 9\nh:5:0\n 1: 5\n")
    assert names_by_change(tmp_path / "a", tmp_path / "b") == {
        "newly_covered": ["h"],
        "no_longer_covered": ["g"],
    }
