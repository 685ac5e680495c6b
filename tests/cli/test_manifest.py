"""--manifest: weights, shares, and YAML as people type it."""

import pytest
from support import SIZES, Record, from_text, merge, merged, run, write_text

CLEAN = "inputs:\n  - path: long/*.txt\n    share: 60\n  - path: short\n    share: 40\n"


@pytest.fixture
def home(tmp_path):
    home = tmp_path / "mix [1]"
    for name in ("long", "short"):
        (home / name).mkdir(parents=True)
    for name in "ab":
        write_text(home / f"long/{name}.txt", {("long", 1): [2_999_999, 1, 0]})
    write_text(home / "short/only", {("short", 1): Record([3, 1], values={SIZES: [[(8, 2)]]})})
    return home


def mix(home, text, *arguments, status=0):
    (home / "mix.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return run("merge", "--text", f"--manifest={home / 'mix.yaml'}", *arguments, status=status)


def totals(result):
    return {name: sum(record.counts) for (name, _), record in from_text(result.stdout).items()}


def test_weights_with_paths_relative_to_the_manifest(home):
    text = "inputs:\n- path: long/?.txt\n  weight: 2\n- path: short\n- long/a.txt\n"
    expected = merge(
        "--text", f"--weighted-input=2,{home}/long", home / "short", home / "long/a.txt"
    )
    assert mix(home, text).stdout == expected


def test_shares_scale_counts_and_values_however_long_a_group_ran(home):
    assert from_text(mix(home, CLEAN).stdout) == {
        ("long", 1): Record([3_600_001, 1, 0]),
        ("short", 1): Record([1_800_001, 600_000], values={SIZES: [[(8, 1_200_001)]]}),
    }


def test_shares_hold_where_counts_are_too_small_to_round(home):
    write_text(home / "ones", {("ones", 1): [1] * 10})
    got = totals(mix(home, "inputs: [{path: ones, share: 7}, {path: short, share: 2}]"))
    assert got["ones"] / sum(got.values()) == pytest.approx(7 / 9, abs=0.01)


@pytest.mark.parametrize("old", ["share: 50", "weight: 1"])
@pytest.mark.parametrize("count", [1, 1_000_000])
def test_a_mix_that_takes_in_its_own_result_does_not_inflate(home, old, count):
    new, out = write_text(home / "new", {("f", 1): [count, 3 * count]}), home / "out"
    merge(new, "-o", out)
    for _ in range(30):
        mix(home, f"inputs: [{{path: out, {old}}}, {{path: new, share: 50}}]", "-o", out)
    # The first rounds of the smallest counts are scaled up once, to be rounded finely enough.
    most = 31 * 4 * count + 200
    assert 31 * 4 * count <= sum(merged(out)["f", 1].counts) <= most


def test_inputs_without_a_share_are_scaled_as_one_wherever_they_stand(home):
    for name in "xy":
        write_text(home / name, {("rest", 1): [1001]})
    x, y, share = "{path: x, weight: 1}", "{path: y, weight: 1}", "{path: short, share: 50}"
    assert totals(mix(home, f"inputs: [{x}, {share}, {y}]")) == {"rest": 1003, "short": 1003}


def test_beside_other_inputs_a_share_is_a_percentage_and_no_count_vanishes(home):
    rest = write_text(home / "rest", {("rest", 1): [2_000_000]})
    records = from_text(mix(home, "inputs: [{path: long, share: 25}]", rest).stdout)
    assert records == {("rest", 1): Record([6_000_000]), ("long", 1): Record([1_999_999, 1, 0])}
    assert "line 4: beside inputs without a share" in mix(home, CLEAN, rest, status=1).err


def test_shares_do_not_depend_on_threads_and_describe_only_what_an_update_adds(home):
    once = mix(home, CLEAN, "-j1").stdout
    assert mix(home, CLEAN, "-j5").stdout == once
    for _ in range(2):
        mix(home, CLEAN, "--update", "-o", home / "out")
    assert merged(home / "out") == merged("--weighted-input=2,-", input=once)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN.rstrip(),
        CLEAN.encode("utf-16"),
        "---\n# the mix\n" + CLEAN.replace("\n", "  # why\n\n") + "...\n",
        CLEAN.replace("60", "60%").replace("40", "'40 %'"),
        CLEAN.replace("60", "0.6").replace("40", ".40"),
        '{"inputs": [{"share": 60, "path": "long/*.txt"}, {"path": "./short/", "share": 40.0}]}',
        "inputs:\n- {&p path: long, &s share: 60}\n- {*p : short, *s : 40}",
    ],
)
def test_ordinary_ways_of_typing_it(home, text):
    assert mix(home, text).stdout == mix(home, CLEAN).stdout


@pytest.mark.parametrize(
    "text, message",
    [
        (CLEAN.replace("share: 40", "shares: 40"), "line 5: unknown key 'shares'"),
        ("input:\n- path: short", "line 1: unknown key 'input'"),
        (CLEAN.replace("*.txt", "*.raw"), "line 2: 'long/*.raw' matches nothing"),
        (CLEAN.replace("long/*.txt", "'**/*.txt'"), "line 2: '**' is not supported"),
        (CLEAN.replace("short", "gone"), "line 4: "),
        (CLEAN.replace("40", "0"), "line 5: the share must be a positive number"),
        (CLEAN.replace("40", "40,5"), "line 5: the share must be"),
        (
            CLEAN.replace("share: 40", "weight: 1.5"),
            "line 5: the weight must be a positive integer",
        ),
        (CLEAN + "    weight: 2\n", "line 6: an input has a 'weight' or a 'share', not both"),
        (CLEAN + "    share: 2\n", "line 6: 'share' is given twice"),
        (CLEAN.replace("    share: 60\n", ""), "line 2: beside shares, an input needs"),
        ("inputs:\n- weight: 2\n", "line 2: an input needs one 'path'"),
        ("inputs:\n\t- path: short\n", "line 2: this is not valid YAML: indent with spaces"),
        ("inputs:\r\n- path: short\r\n \tweight: 2\r\n", "line 3: this is not valid YAML: indent"),
        ("inputs:\n  - path: @short\n", "line 2: this is not valid YAML: found character"),
        ("", "line 1: 'inputs' must be a list"),
        (CLEAN + "---\n" + CLEAN, "line 7: a manifest is one YAML document"),
        pytest.param("inputs: " + "[" * 100_000, "nest more than", id="deep"),
        pytest.param(
            "inputs: [&a short" + ", *a" * 5000 + "]", "anchors and aliases", id="aliases"
        ),
    ],
)
def test_errors_give_the_line(home, text, message):
    result = mix(home, text, status=1)
    assert result.err.startswith(f"error: {home}/mix.yaml: line ") and message in result.err


def test_a_share_without_counts_is_an_error(home):
    write_text(home / "short/only", {("short", 1): [0]})
    assert "line 4: these inputs hold no counts" in mix(home, CLEAN, status=1).err


def test_a_glob_does_not_take_in_the_output_or_the_manifest(home):
    mix(home, "inputs: ['*']", "-o", home / "out")
    assert "remove it, or name it" in mix(home, "inputs: ['*']", "-o", home / "out", status=1).err
    assert merged(home / "out") == merged(home / "long", home / "short")


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_piped_manifest_is_relative_to_the_working_directory(name, home):
    piped = merge("--text", f"--manifest={name}", input=CLEAN.encode(), cwd=home)
    assert piped == mix(home, CLEAN).stdout
