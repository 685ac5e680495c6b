"""Each option has its effect in every form of output, or a warning names it."""

import json
import re

import pytest
import yaml
from support import MAX, TESTDATA, call, merge, reference, run, write_text

CS = 2**60
SAMPLES = TESTDATA / "sample/inlined.prof"


@pytest.fixture
def instr(tmp_path):
    counts = {("cold", 1): [0, 0], ("warm", 2): [5, 1], ("hot", 3): [1000, 7]}
    counts |= {("hotter", 4): [2000], ("marked", 6): [MAX]}
    counts |= {("hot", CS + 3): [7], ("late", CS + 5): [30]}
    return write_text(tmp_path / "instr", counts, header=":csir")


def warned_of(*words):
    """The option that each line of standard error names first."""
    lines = run(*words).err.splitlines()
    return sorted(re.match(r"warning: --?([\w-]+) ", line)[1] for line in lines)


def document(*words):
    return yaml.safe_load(run("show", "--show-format=yaml", *words).out)["profiles"][0]


def bars(*words):
    lines = run("show", "--chart", *words).out.split("\n\n")[1].splitlines()
    return [line.split()[-1] for line in lines]


@pytest.mark.parametrize(
    "options, names",
    [
        ("--all-functions", "cold warm hot hotter marked"),
        ("--all-functions --showcs", "hot late"),
        ("--function=hot", "hot hotter"),
        ("--function=hot --value-cutoff=1500", "hotter"),
        ("--all-functions --value-cutoff=100", "hot hotter marked"),
        ("--value-cutoff=100 --list-below-cutoff --function=hot", "cold warm"),
        ("--covered", "warm hot hotter marked"),
        ("--covered --function=hot --value-cutoff=100", "warm hot hotter marked"),
    ],
)
def test_every_form_selects_the_same_functions(options, names, instr):
    words, names = [*options.split(), instr], names.split()
    text = run("show", *words).out
    assert (text.split() if "covered" in options else re.findall(r"^  (\w+):", text, re.M)) == names
    assert [function["name"] for function in document(*words)["functions"]] == names
    assert set(bars(*words)) == set(names) - {"cold", "marked"}  # which have no counts to draw


@pytest.mark.parametrize(
    "options, top, hot",
    [
        ("", ["hotter"], ["hotter", "hot"]),
        ("--value-cutoff=1500", ["hotter"], ["hotter"]),
        ("--value-cutoff=1500 --list-below-cutoff", [], []),
    ],
)
def test_text_and_documents_rank_alike(options, top, hot, instr):
    words = ["--topn=1", "--hot-func-list", *options.split(), instr]
    text, data = run("show", *words).out, document(*words)
    assert re.findall(r"(\w+), max count", text) == [each["name"] for each in data["top"]] == top
    assert text.partition("# Hot count threshold: ")[2].split() == ["1000", *hot]
    assert (data["hot_threshold"], [each["name"] for each in data["hot"]]) == (1000, hot)


def test_document_counts_the_functions_below_the_cutoff(instr):
    assert document("--value-cutoff=100", instr)["summary"]["below_cutoff"] == 2


def test_chart_shows_one_pass(instr):
    words = ["show", "--chart", instr]
    assert run(*words).out.startswith("5 functions, 3 with counts, 3013 counts")
    assert run(*words, "--showcs").out.startswith("2 functions, 2 with counts, 37 counts")


def test_chart_sums_the_records_of_a_name(tmp_path):
    text = write_text(tmp_path / "text", {("f", 1): [3], ("g", 1): [4], ("f", 2): [3]})
    merge(text, "-o", tmp_path / "indexed")
    assert bars(text) == bars(tmp_path / "indexed") == ["f", "g"]


def test_a_narrowed_chart_keeps_the_shares_of_the_whole(instr):
    lines = run("show", "--chart", "--function=hotter", instr).out.splitlines()
    assert lines[1] == "1 selected, with 2000 of those counts" and lines[3].startswith(" 66.38% ")
    assert bars("--function=parse", SAMPLES) == ["parse"]


def test_documents_hold_the_summaries_of_samples(tmp_path):
    (tmp_path / "text").write_text("f:1000:3\n 1: 600\n 2: 400\ng:500:0\n 1: 500\nh:1:0\n 1: 1\n")
    (tmp_path / "symbols").write_text("b\na\n")
    path = tmp_path / "p"
    merge(tmp_path / "text", "--prof-sym-list", tmp_path / "symbols", "-o", path)
    options = ["--show-prof-sym-list", "--hot-func-list", "--detailed-summary"]
    options += ["--detailed-summary-cutoffs=500000"]
    data = document(*options, path)
    assert json.loads(run("show", "--json", *options, path, path).out)["profiles"] == [data, data]
    assert data["functions"] == json.loads(run("show", "--json", path).out)
    assert (data["symbols"], data["hot_threshold"]) == (["a", "b"], 400)
    assert data["hot"] == [
        {"name": "f", "max_count": 600, "total": 1000, "entry": 600},
        {"name": "g", "max_count": 500, "total": 500, "entry": 500},
    ]
    assert document("--topn=1", path)["hot"] == data["hot"][:1]
    assert data["summary"] == {
        "functions": 3,
        "counters": 4,
        "total_count": 1501,
        "max_count": 600,
        "max_function_count": 3,
        "cutoffs": [{"cutoff": 500000, "min_count": 500, "counters": 2}],
    }


def test_documents_hold_the_sections_of_samples(tmp_path):
    merge("--compress-all-sections", SAMPLES, "-o", tmp_path / "p")
    words = ["--show-sec-info-only", tmp_path / "p"]
    assert [
        f"{s['name']} - Offset: {s['offset']}, Size: {s['size']}, Flags: {{{','.join(s['flags'])}}}"
        for s in document(*words)["sections"]
    ] == run("show", *words).out.splitlines()[:-3]


LLVM_OPTIONS = [
    ("--counts --ic-targets", "counts ic-targets"),
    ("--counts --counts=false --function=", ""),
    ("--counts --all-functions --topn=2 --showcs --binary-ids", ""),
    ("--all-functions --function=hot", "function"),
    ("--covered --function=hot --value-cutoff=9 --topn=1", "function topn value-cutoff"),
    ("--covered --detailed-summary --profile-version", "detailed-summary profile-version"),
    ("--list-below-cutoff", "list-below-cutoff"),
    ("--list-below-cutoff --value-cutoff=9 --counts --hot-func-list", "counts hot-func-list"),
    ("--text", "text"),
    ("--text --all-functions --counts --topn=1 --value-cutoff=9", "topn value-cutoff"),
    ("--detailed-summary-cutoffs=5", "detailed-summary-cutoffs"),
    ("--detailed-summary-cutoffs=999999 --hot-func-list", ""),
    ("--show-prof-sym-list --show-sec-info-only", "show-prof-sym-list show-sec-info-only"),
    ("--max-debug-info-correlation-warnings=1", "max-debug-info-correlation-warnings"),
]
OTHER_OPTIONS = [
    ("--profile-isfs --fs-discriminator-pass=Base", "fs-discriminator-pass profile-isfs"),
    ("--json --counts --binary-ids --hot-func-list", ""),
    ("--chart --topn=1 --value-cutoff=9 --list-below-cutoff", ""),
    ("--chart --hot-func-list --counts --text", "counts hot-func-list text"),
]


@pytest.mark.parametrize("options, idle", LLVM_OPTIONS + OTHER_OPTIONS)
def test_show_warns_once_of_each_idle_option(options, idle, instr):
    assert warned_of("show", *options.split(), instr, instr) == idle.split()


def test_idle_options_leave_the_text_that_of_llvm_22(instr):
    for options, _ in LLVM_OPTIONS:
        words = ["show", *options.split(), instr]
        assert run(*words).out == call(reference(), *words).out, options


@pytest.mark.parametrize(
    "options, idle",
    [
        ("--covered --showcs --counts --value-cutoff=1", "counts covered showcs value-cutoff"),
        ("--function=parse --topn=1 --show-prof-sym-list", ""),
        ("--hot-func-list --detailed-summary-cutoffs=5", "detailed-summary-cutoffs"),
        ("--fs-discriminator-pass=Base", "fs-discriminator-pass"),
        ("--fs-discriminator-pass=Base --profile-isfs", "fs-discriminator-pass profile-isfs"),
        ("--show-sec-info-only --json --function=f --topn=1", "function json topn"),
        ("--chart --topn=1 --show-sec-info-only", "show-sec-info-only"),
    ],
)
def test_show_warns_on_samples(options, idle, tmp_path):
    merge(SAMPLES, "-o", tmp_path / "p")
    assert warned_of("show", *options.split(), tmp_path / "p") == idle.split()


def test_text_can_be_declared_flow_sensitive():
    for words in ["show", SAMPLES], ["overlap", SAMPLES, SAMPLES]:
        assert warned_of(*words, "--fs-discriminator-pass=Base", "--profile-isfs") == []


def test_an_option_that_serves_one_of_the_files_is_not_idle(instr):
    assert warned_of("show", "--covered", "--show-prof-sym-list", instr, SAMPLES) == []


def test_a_front_end_profile_has_one_pass(instr, tmp_path):
    path = write_text(tmp_path / "p", {("f", 1): [1]}, header="")
    assert run("show", "--showcs", path).err == (
        "warning: --showcs has no effect on a front-end profile, which has one pass\n"
    )
    assert warned_of("overlap", "--cs", path, path) == ["cs"]
    assert warned_of("overlap", "--cs", "--show-format=json", instr, instr) == []


def test_debug_info_is_shown_alone(instr):
    words = ["show", "--debug-info", TESTDATA / "clang22-correlate-debug-info/prog"]
    options = ["--detailed-summary", "--function=f", "--chart"]
    assert warned_of(*words, *options) == ["chart", "function"]
    assert f"{instr} is not read" in run(*words, instr).err


def test_overlap_warns_of_idle_options(instr):
    options = ["--show-format=json", "--cs", "--similarity-cutoff=9"]
    options.append("--profile-summary-cutoff-hot=9")
    assert warned_of("overlap", *options, instr, instr) == [
        "profile-summary-cutoff-hot",
        "similarity-cutoff",
    ]
    assert warned_of("overlap", *options, SAMPLES, SAMPLES) == ["cs"]
    options.append("--profile-summary-hot-count=9")
    assert warned_of("overlap", *options, SAMPLES, SAMPLES) == ["cs", "profile-summary-cutoff-hot"]


@pytest.mark.parametrize(
    "options, idle",
    [
        ("--sparse --for-llvm=19 --keep-vtable-symbols", ""),
        ("--use-md5 --compress-all-sections --split-layout=0", "compress-all-sections use-md5"),
        ("--zero-counter-threshold=0.5 --profile-isfs", "profile-isfs zero-counter-threshold"),
        ("--text --for-llvm=19 --write-prev-version", "for-llvm write-prev-version"),
        ("--max-debug-info-correlation-warnings=1", "max-debug-info-correlation-warnings"),
    ],
)
def test_merge_warns_on_instrumentation(options, idle, tmp_path):
    path = write_text(tmp_path / "p", {("f", 1): [1]})
    assert warned_of("merge", *options.split(), path) == idle.split()


def test_a_supplement_uses_its_options(instr):
    options = ["--zero-counter-threshold=0.5", "--profile-isfs", "--use-md5"]
    words = ["merge", *options, "--supplement-instr-with-sample", SAMPLES, instr]
    assert warned_of(*words) == ["use-md5"]


@pytest.mark.parametrize(
    "options, idle",
    [
        ("--use-md5 --for-llvm=19 --sparse=false", ""),
        ("--sparse --keep-vtable-symbols", "keep-vtable-symbols sparse"),
        ("--text --use-md5", "use-md5"),
        ("--correlate=binary --debug-file-directory=.", "correlate debug-file-directory"),
        ("--zero-counter-threshold=0.5", "zero-counter-threshold"),
        ("--generate-merged-base-profiles", "generate-merged-base-profiles"),
        ("--profile-summary-cold-count=5", "profile-summary-cold-count"),
        ("--profile-summary-cold-count=5 --sample-trim-cold-context", ""),
        ("--sample-frame-depth-for-cold-context=2", "sample-frame-depth-for-cold-context"),
        ("--binary --extbinary-write-vtable-type-prof", "extbinary-write-vtable-type-prof"),
        ("--fs-discriminator-pass=Base", "fs-discriminator-pass"),
    ],
)
def test_merge_warns_on_samples(options, idle):
    assert warned_of("merge", *options.split(), SAMPLES) == idle.split()
