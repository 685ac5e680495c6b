"""Indexed shards of one program, whose repeated spans are not parsed again."""

import re

import pytest
from support import MAX, SIZES, Record, merge, run, write_text


def records(seed):
    plain = {(f"f{i // 2}", i): [seed + i] * (1 + i % 5) for i in range(3000)}
    return plain | {("rich", 1): Record([seed], [seed], {SIZES: [[(seed, 1)]]})}


def shards(tmp_path, contents, *options):
    texts = [write_text(tmp_path / f"{i}.txt", content) for i, content in enumerate(contents)]
    for text in texts:
        merge(*options, text, "-o", text.with_suffix(""))
    return texts, [text.with_suffix("") for text in texts]


@pytest.mark.parametrize("release", [9, 18, 22, 23])
@pytest.mark.parametrize("threads", [1, 3])
def test_shards_add_up_like_their_texts(release, threads, tmp_path):
    option = f"--for-llvm={release}"
    texts, indexed = shards(tmp_path, map(records, range(5)), option)
    assert merge(option, "-j", threads, *indexed) == merge(option, *texts)


def test_spans_are_learnt_from_the_second_shard_and_reused_in_each_further_one(tmp_path):
    _, indexed = shards(tmp_path, map(records, range(4)))
    said = [run("merge", "-j1", "--stats", *indexed[:count]).err for count in (2, 3, 4)]
    two, three, four = (int(re.search(r"spans reused +(\d+)", text)[1]) for text in said)
    assert two == 0 and three > 0 and four == 2 * three


@pytest.mark.parametrize("change", ["hash", "pseudo", "name"])
def test_a_shard_of_the_same_size_that_differs_is_not_taken_for_the_others(change, tmp_path):
    odd = records(7)
    counts = odd.pop(("f700", 1401))
    if change == "name":
        odd["g700", 1400] = odd.pop(("f700", 1400))
    key = ("g700" if change == "name" else "f700", 1402 if change == "hash" else 1401)
    odd[key] = [MAX, *counts[1:]] if change == "pseudo" else counts
    texts, indexed = shards(tmp_path, [*map(records, range(3)), odd, records(9)])
    assert merge("-j1", *indexed) == merge(*texts)


def test_a_damaged_name_is_found_in_a_known_span(tmp_path):
    _, indexed = shards(tmp_path, map(records, range(4)))
    indexed[3].write_bytes(indexed[3].read_bytes().replace(b"f1234", b"f1X34"))
    result = run("merge", "-j1", "--failure-mode=all", *indexed)
    assert "does not match its hash" in result.err and result.stdout == merge(*indexed[:3])
