"""The options that reshape a merge of sample profiles."""

import pytest
from samples import DATA, random_profile, save, to_text
from support import MAX, Record, merge, merged, run, write_text

INLINED, CONTEXTS = DATA / "inlined.prof", DATA / "contexts.prof"


def titles(*arguments, **options):
    text = merge("--text", *arguments, **options).decode()
    return [line for line in text.splitlines() if line[0] != " "]


def sections(*arguments):
    return run("show", "--show-sec-info-only", "-", input=merge(*arguments)).out


def test_filters_match_names_contexts_and_hashes():
    assert titles("--function=e$", "--no-function=^s", INLINED) == ["parse:2100:700"]
    assert titles("--function=worker.* @ ", CONTEXTS) == ["[worker:5 @ parse]:9:3"]
    [title] = titles("--function=parse", "-", input=merge("--use-md5", INLINED))
    assert title.endswith(":2100:700")


def test_remapping_joins_functions_calls_and_targets(tmp_path):
    pairs = save(tmp_path / "map", "route_slow route\nreject log_request\nparse serve\n")
    text = merge("--text", "-r", pairs, INLINED).decode()
    assert text.startswith("serve:11200:740\n 1: 740\n")
    assert " 2.1: 900 serve:700 log_request:200\n" in text
    assert " 3: route:4048\n  1: 1048\n" in text


def test_remapping_keeps_contexts_and_checksums(tmp_path):
    pairs = save(tmp_path / "map", "serve main\n")
    for path in (CONTEXTS, DATA / "probes.prof"):
        renamed = path.read_bytes().replace(b"serve", b"main")
        assert merge("-r", pairs, path) == merge("-", input=renamed)


def test_flattening_turns_inlined_calls_into_calls():
    assert merge("--text", "--convert-sample-profile-layout=flat", "-", input=(
        b"f:100:1\n 1: 10\n 2: g:90\n  1: 30\n  2: 60\ng:5:5\n 1: 5\n"
    )) == b"g:95:35\n 1: 35\n 2: 60\nf:40:10\n 1: 10\n 2: 30 g:30\n"


def test_nesting_moves_contexts_into_their_callers():
    text = merge("--text", "--convert-sample-profile-layout=nest", CONTEXTS).decode()
    assert text.startswith("serve:5960:40\n 1: 40\n 2.1: 220 reject:50\n 2.1: parse:5700\n"
                           "  1: 700\n  2: append:5000\n   1: 5000\n   !Attributes: 2\n")
    assert titles("-", input=text.encode())[1:] == ["parse:9:3", "append:2:1"]


@pytest.mark.parametrize("options, cold", [
    (["--sample-trim-cold-context"], []),
    (["--sample-merge-cold-context"], ["[parse]:9:3", "[append]:2:1"]),
    (["--sample-merge-cold-context", "--sample-frame-depth-for-cold-context=2"],
     ["[worker:5 @ parse]:9:3", "[tick:4 @ append]:2:1"]),
])
def test_cold_contexts(options, cold):
    assert titles("--profile-summary-cold-count=10", *options, CONTEXTS)[3:] == cold


def test_discriminator_bits_of_later_passes_are_dropped():
    options = ["--text", "--fs-discriminator-pass=Base", INLINED]
    assert b" 2.1: 912 " in merge("--profile-isfs", *options)
    assert b" 2.16385: 12\n" in merge(*options)


def test_flags_reach_the_sections(tmp_path):
    assert "{uniq}" in sections(INLINED)
    text = sections("--gen-partial-profile", "--profile-isfs", "--split-layout", "--use-md5",
                    "--compress-all-sections", INLINED)
    for flags in ("partial,fs-discriminator", "fixlenmd5", "flat"):
        assert f"{{compressed,{flags}}}" in text
    sensitive = save(tmp_path / "fs", merge("--profile-isfs", INLINED))
    assert "fs-discriminator" in sections(sensitive, INLINED)


def test_split_layout_of_contexts_reads_back():
    assert merge("-", input=merge("--split-layout", CONTEXTS)) == merge(CONTEXTS)


def test_symbol_lists_are_united_or_dropped(tmp_path):
    def symbols(*arguments):
        shown = run("show", "--show-prof-sym-list", "-", input=merge(*arguments)).out
        return shown.partition("list ========\n")[2].split()

    listed = save(tmp_path / "listed", merge(f"--prof-sym-list={DATA / 'symbols.txt'}", INLINED))
    more = "--prof-sym-list=" + str(save(tmp_path / "more", "\ufeffzeta\r\n"))
    assert symbols(more, listed, listed) == ["never_sampled", "parse", "serve", "zeta"]
    assert symbols(more, "--drop-profile-symbol-list", listed) == ["zeta"]
    assert "will be lost" in run("merge", "--text", listed).err


@pytest.mark.parametrize("form", ["--text", "--binary", "--extbinary"])
def test_size_limit_keeps_the_hottest(tmp_path, form):
    path = save(tmp_path / "in", to_text(random_profile(1, 100)))
    limit = len(merge(form, path)) // 2
    output = merge(form, f"--output-size-limit={limit}", path)
    kept = titles("-", input=output)
    assert len(output) <= limit and kept and kept == titles(path)[:len(kept)]
    assert "Too much profile" in run("merge", form, "--output-size-limit=9", path, status=1).err


def test_losses_are_refused_or_named():
    assert "--binary cannot hold" in run("merge", "--binary", CONTEXTS, status=1).err
    assert "vtable counts are left out" in run("merge", DATA / "vtables.prof").err
    assert "-use-md5 is ignored" in run("merge", "--text", "--use-md5", INLINED).err


@pytest.mark.parametrize("hashed", [False, True])
def test_supplement_warms_up_what_samples_show_to_run(tmp_path, hashed):
    counts = {"main": [10**6, 1000], "scaled": [4, 2], "never_ran": [0, 0], "tiny": [1],
              "unsampled": [0, 0], "file.c;local": [0, 0], "warm": [0, 0]}
    records = {(name, 1): Record(each) for name, each in counts.items()}
    records["scaled", 1].values = {1: [[(8, 2)]]}
    instr = write_text(tmp_path / "instr", records)
    hot = "".join(f"{name}:900:0\n 1: 900\n" for name in ("scaled", "never_ran", "tiny"))
    rest = "main:9:0\n 1: local:900\n  1: 900\nwarm:2:0\n 1: 2\nlast:1:0\n 1: 1\n"
    samples = save(tmp_path / "samples", hot + rest)
    if hashed:
        save(samples, merge("--use-md5", samples))
    result = merged(f"--supplement-instr-with-sample={samples}", "--suppl-min-size-threshold=2",
                    "--instr-prof-cold-threshold=5", "--sparse", instr)
    assert {name: record.counts for (name, _), record in result.items()} == {
        "main": [10**6, 1000], "scaled": [3 * 10**6, 15 * 10**5], "never_ran": [MAX, 0],
        "tiny": [1], "file.c;local": [MAX, 0], "warm": [MAX - 1, 0]}
    assert result["scaled", 1].values == {1: [[(8, 15 * 10**5)]]}


def test_supplement_needs_an_instrumentation_profile():
    error = run("merge", f"--supplement-instr-with-sample={INLINED}", INLINED, status=1).err
    assert "can only work with -instr" in error
