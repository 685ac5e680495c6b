"""With --update, whatever selects or renames applies to what is added. The old content stays."""

import pytest
from support import CALLS, SIZES, UNKNOWN, Record, merge, merged, run, runs, write_text


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out"


def profile(path, **counts):
    records = {(name, 1): Record([n], [n], {SIZES: [[(8, n)]]}) for name, n in counts.items()}
    return write_text(path, records)


@pytest.mark.parametrize("option, added", [
    ("--function=typo", {}), ("--function=f", {"f": 2}), ("--no-function=f", {"g": 4, "h": 8}),
])
def test_a_filter(option, added, output, tmp_path):
    old = profile(tmp_path / "old", f=1, g=16)
    merge(old, "-o", output)
    new = profile(tmp_path / "new", f=2, g=4, h=8)
    result = run("merge", "--update", option, new, "-o", output)
    assert f"{3 - len(added)} of 3 functions" in result.err
    assert output.read_bytes() == merge(old, profile(tmp_path / "added", **added))


def test_a_renaming_also_one_that_would_apply_twice(output, tmp_path):
    (tmp_path / "map").write_text("f g\ng h\n")
    merge(profile(tmp_path / "old", f=1), "-o", output)
    for _ in range(2):
        merge("--update", "-r", tmp_path / "map", profile(tmp_path / "new", f=2), "-o", output)
    assert {name: r.counts for (name, _), r in merged(output).items()} == {"f": [1], "g": [4]}


def test_sparse(output, tmp_path):
    merge(write_text(tmp_path / "old", {("cold", 1): [0]}), "-o", output)
    merge("--update", "--sparse", write_text(tmp_path / "new", {("idle", 1): [0], ("f", 1): [1]}),
          "-o", output)
    assert list(merged(output)) == [("cold", 1), ("f", 1)]


def test_the_names_of_vtables(output):
    first, second, _ = runs("clang22-vtable")
    merge("--keep-vtable-symbols", first, "-o", output)
    merge("--update", second, "-o", output)
    assert output.read_bytes() == merge("--keep-vtable-symbols", first, second)


@pytest.mark.parametrize("options", [[], ["--keep-vtable-symbols"], ["--no-function=Circle"]])
def test_text_gains_no_unknown_entries_from_round_to_round(options, output):
    first = runs("clang22-vtable")[0]
    for _ in range(3):
        merge("--update", "--text", *options, first, "-o", output)
    assert output.read_bytes() == merge("--text", *options, first, first, first)
    assert UNKNOWN in output.read_text()


def test_text_keeps_a_target_that_only_the_old_content_names(output, tmp_path):
    merge("--text", write_text(tmp_path / "old", {("g", 1): [1]}), "-o", output)
    caller = Record([1], values={CALLS: [[("g", 5)]], SIZES: [[(8, 1)]]})
    merge("--update", "--text", write_text(tmp_path / "new", {("f", 1): caller}), "-o", output)
    assert merged(output)["f", 1] == caller


OLD_SAMPLES, NEW_SAMPLES = "f:5:1\n 1: 5\n", "f:9000000:1\n 1: 9000000\ng:2:1\n 1: 2\n"


@pytest.mark.parametrize("options, expected", [
    ("--function=typo", OLD_SAMPLES),
    ("--no-function=f", OLD_SAMPLES + "g:2:1\n 1: 2\n"),
    ("--remapping-file=map --no-function=g", "h:9000000:1\n 1: 9000000\n" + OLD_SAMPLES),
    ("--sample-trim-cold-context --profile-summary-cold-count=9999999", OLD_SAMPLES),
    ("--use-md5=false", "f:9000005:2\n 1: 9000005\ng:2:1\n 1: 2\n"),
])
def test_samples(options, expected, output, tmp_path):
    (tmp_path / "map").write_text("f h\n")
    merge("-", "-o", output, input=OLD_SAMPLES.encode())
    merge("--update", *options.split(), "-", "-o", output, input=NEW_SAMPLES.encode(), cwd=tmp_path)
    assert merge("--text", output).decode() == expected


def test_a_symbol_list(output, tmp_path):
    (tmp_path / "symbols").write_text("never_sampled\n")
    merge("--prof-sym-list", tmp_path / "symbols", "-", "-o", output, input=OLD_SAMPLES.encode())
    merge("--update", "--drop-profile-symbol-list", "-", "-o", output, input=NEW_SAMPLES.encode())
    assert "never_sampled" in run("show", "--show-prof-sym-list", output).out


def test_a_conversion_of_layout(output, tmp_path):
    contexts, flat = b"[main:1 @ f]:7:1\n 1: 7\n", "--convert-sample-profile-layout=flat"
    for _ in range(2):
        merge("--update", flat, "-", "-o", output, input=contexts)
    assert output.read_bytes() == merge(flat, "-", input=2 * contexts)
    merge("-", "-o", output, input=contexts)
    result = run("merge", "--update", flat, "-", "-o", output, input=contexts, status=1)
    assert "converts only what it adds" in result.err


def test_a_size_limit_is_refused(output):
    merge("-", "-o", output, input=OLD_SAMPLES.encode())
    result = run("merge", "--update", "--output-size-limit=1", "-", "-o", output,
                 input=NEW_SAMPLES.encode(), status=1)
    assert "would drop old content" in result.err
    assert merge("--text", output).decode() == OLD_SAMPLES
