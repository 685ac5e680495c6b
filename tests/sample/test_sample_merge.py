"""What a merge of sample profiles adds up to, and that nothing but the inputs decides it."""

import gzip
import json
import random
from collections import Counter

import pytest
from samples import DATA, add_all, random_profile, save, to_gcov, to_text
from support import MAX, SANITIZED, merge, peak_mib, run, runs

FORMS = ["--extbinary", "--binary", "--text"]


def text_of(*arguments, **options):
    return merge("--text", *arguments, **options).decode()


def files(folder, *texts):
    return [save(folder / f"{i}.prof", text) for i, text in enumerate(texts)]


def probed(total, checksum, name="f", depth=0):
    title = f" 1: {name}:{total}" if depth else f"{name}:{total}:0"
    indent = " " * (depth + 1)
    return f"{title}\n{indent}1: {total}\n{indent}!CFGChecksum: {checksum}\n"


@pytest.mark.parametrize("seed", range(5))
def test_weighted_inputs_of_every_form_add_up(tmp_path, seed):
    profiles = [random_profile(seed * 10 + i) for i in range(6)]
    paths = files(tmp_path, *(to_text(p, random.Random(seed)) for p in profiles))
    forms = [["--binary"], [], ["--compress-all-sections"], ["--split-layout"]]
    for path, options in zip(paths, forms):
        save(path, merge(*options, path))
    save(paths[4], to_gcov(list(profiles[4].items())))
    weights = [1, 2, 3, 5, 7, 1000]
    arguments = [f"--weighted-input={weight},{path}" for weight, path in zip(weights, paths)]
    assert text_of(*arguments) == to_text(add_all(profiles, weights))


@pytest.mark.parametrize("options", [*FORMS, "--use-md5", "--convert-sample-profile-layout=flat"])
def test_threads_and_order_do_not_show(tmp_path, options):
    paths = files(tmp_path, *(to_text(random_profile(i, 300)) for i in range(8)))
    expected = merge(options, "-j1", *paths)
    for threads in (2, 3, 8):
        random.Random(threads).shuffle(paths)
        assert merge(options, f"-j{threads}", *paths) == expected


@pytest.mark.parametrize("options", [*FORMS, "--use-md5"])
def test_updates_give_the_bytes_of_one_merge(tmp_path, options):
    paths = files(tmp_path, *(to_text(random_profile(i)) for i in range(4)))
    for path in paths:
        merge(options, "--update", "-o", tmp_path / "out", path)
    assert (tmp_path / "out").read_bytes() == merge(options, *paths)


@pytest.mark.parametrize("name", ["inlined", "contexts", "probes", "vtables"])
def test_text_survives_the_extensible_form(name):
    binary = merge("--extbinary-write-vtable-type-prof", DATA / f"{name}.prof")
    assert text_of("-", input=binary) == text_of(DATA / f"{name}.prof")


@pytest.mark.skipif(SANITIZED, reason="sanitizers keep freed memory")
def test_memory_does_not_grow_with_the_number_of_inputs(tmp_path):
    paths = [save(tmp_path / str(i), merge("-", input=to_text(random_profile(i, 1500)).encode()))
             for i in range(2)]
    assert peak_mib("-j1", *paths * 100) <= 1.5 * peak_mib("-j1", *paths * 5)


def test_function_that_one_file_repeats_is_summed(tmp_path):
    [path] = files(tmp_path, "f:3:1\n 2: 3 g:1 g:2\ng:1:0\nf:4:1\n 1: 1\n 2: 3 g:4\n")
    assert text_of(path) == "f:7:2\n 1: 1\n 2: 6 g:7\ng:1:0\n"


def test_gcc_alias_adds_only_its_head():
    name, function = max(random_profile(1).items(), key=lambda item: item[1].total)
    twice = to_gcov([(name, function)] * 2)
    function.head *= 2
    assert text_of("-", input=twice) == to_text({name: function})


def test_checksum_with_most_samples_wins_in_any_order(tmp_path):
    paths = files(tmp_path, probed(15, 9), probed(10, 5), probed(10, 5))
    for order in (paths, paths[::-1]):
        result = run("merge", "--text", "-j3", *order)
        assert result.out == probed(20, 5)
        assert result.err == f"{paths[0]}: f: Function hash mismatch\n"


def test_larger_checksum_wins_a_tie(tmp_path):
    assert text_of(*files(tmp_path, probed(10, 5), probed(10, 9))) == probed(10, 9)


def test_inlined_checksums_compete_too(tmp_path):
    def caller(total, callee):
        return f"main:{total}:0\n{callee} !CFGChecksum: 1\n"

    paths = files(tmp_path, caller(3, probed(3, 9, "g", 1)), caller(4, probed(4, 5, "g", 1)))
    result = run("merge", "--text", *paths)
    assert result.out == caller(7, probed(4, 5, "g", 1))
    assert result.err == f"{paths[0]}: main: Function hash mismatch\n"


def test_counts_saturate_and_the_function_is_named(tmp_path):
    paths = files(tmp_path, "g:1:0\n", f"f:1:0\n 1: 1 g:{MAX - 1}\n", "f:1:0\n 1: 1 g:1\n")
    result = run("merge", "--text", paths[0], paths[1], f"--weighted-input=2,{paths[2]}")
    assert result.out == f"f:3:0\n 1: 3 g:{MAX}\ng:1:0\n"
    assert result.err == f"{paths[1]}: f: Counter overflow\n"
    assert run("merge", "--text", *paths).err == ""


def test_hashed_names_join_their_symbols(tmp_path):
    plain = DATA / "inlined.prof"
    hashed = save(tmp_path / "hashed", merge("--use-md5", plain))
    assert text_of(hashed, plain) == text_of(plain, plain)
    result = run("merge", hashed, plain)
    assert result.stdout == merge("--use-md5", plain, plain)
    assert "only the MD5 hashes" in result.err


def test_hashed_names_stay_hashes_through_text():
    hashed = merge("--use-md5", DATA / "inlined.prof")
    assert merge("-", input=merge("--text", "-", input=hashed)) == hashed


@pytest.mark.parametrize("other, words", [("probes", "probe-based"), ("contexts", "CS")])
def test_kinds_do_not_mix(other, words):
    plain, other = DATA / "inlined.prof", DATA / f"{other}.prof"
    result = run("merge", "--failure-mode=warn", plain, other, status=1)
    assert f"merge {words} profile with non-{words} profile: {other} with {plain}" in result.err


def test_instrumentation_does_not_mix():
    raw = runs("clang14-ir")[0]
    error = run("merge", DATA / "inlined.prof", raw, status=1).err
    assert f"sample profile {DATA / 'inlined.prof'} with the instrumentation profile {raw}" in error


def test_compressed_input_is_read(tmp_path):
    packed = save(tmp_path / "in.gz", gzip.compress(merge(DATA / "inlined.prof")))
    assert merge(packed) == merge(DATA / "inlined.prof")


def test_shares_scale_every_count(tmp_path):
    files(tmp_path, "f:180:18\n 1: 180 g:90\n", "g:20:2\n 1: h:20\n  1: 20\n")
    manifest = save(tmp_path / "list.yaml",
                    "inputs:\n- {path: 0.prof, share: 50}\n- {path: 1.prof, share: 50}\n")
    expected = "f:100:10\n 1: 100 g:50\ng:100:10\n 1: h:100\n  1: 100\n"
    assert text_of(f"--manifest={manifest}") == expected


def test_report_has_the_totals(tmp_path):
    merge(f"--report={tmp_path / 'report.json'}", "-o", tmp_path / "out", DATA / "probes.prof")
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["inputs"][0]["format"] == "sample-text"
    assert report["output"]["summary"] == {
        "functions": 2, "counters": 4, "total_count": 5840, "max_count": 4000}


@pytest.mark.parametrize("name", ["inlined", "contexts", "probes"])
def test_diff_sees_content_and_not_form(tmp_path, name):
    text = DATA / f"{name}.prof"
    run("diff", text, save(tmp_path / "same", merge("--compress-all-sections", text)))
    changed = save(tmp_path / "changed", text.read_text().replace(" 1: 40\n", " 1: 41\n"))
    assert "1 of those in both differ" in run("diff", text, changed, status=1).out


@pytest.mark.parametrize("threads", [1, 3])
def test_many_small_additions_to_one_large_function(threads, tmp_path):
    """They wait in backlogs of several levels, and some repeat each other or the function."""
    rng = random.Random(threads)
    sizes = rng.choices([1, 5, 400], k=300)
    lines = [range(20_000)] + [rng.sample(range(40_000), size) for size in sizes]
    texts = ["f:1:1\n" + "".join(f" {line}: 3\n" for line in some) for some in lines]
    counts = Counter(line for some in lines for line in some)
    expected = "f:301:301\n" + "".join(f" {n}: {3 * counts[n]}\n" for n in sorted(counts))
    assert text_of(f"-j{threads}", *files(tmp_path, *texts)) == expected
