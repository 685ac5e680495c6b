"""Inputs as people give them: options, lists, directories, pipes and compressed files."""

import gzip
import os

import pytest
from support import FAULTS, PROFMERGE, call, merge, merged, run, runs, tool, write_text

RAW = runs("clang22-ir")
HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "blank-lines": lambda text: "\n \n" + text.replace("\n", "\n\t\r\n\n"),
    "spaces": lambda text: "  " + text.replace("\n", " \t\n  "),
    "no-final-newline": lambda text: text.rstrip("\n"),
}


def listed(*arguments, **options):
    return run("merge", "--dump-input-file-list", *arguments, **options).out.splitlines()


@pytest.mark.parametrize(
    "words",
    [
        "-sparse -o OUT IN",
        "--sparse --output OUT IN",
        "IN -sparse=true -output=OUT",
        "-sparse=1 -o=OUT -j2 IN",
        "--sparse=TRUE --o OUT -j=2 --binary --instr IN",
        "-sparse=false -sparse -num-threads 0x2 -o OUT -- IN",
    ],
)
def test_spellings(words, tmp_path):
    output = tmp_path / "OUT"
    run("merge", *words.replace("IN", str(RAW[0])).split(), cwd=tmp_path)
    assert output.read_bytes() == merge("-sparse", RAW[0]) != merge("-sparse=false", RAW[0])


@pytest.mark.parametrize(
    "word, message",
    [
        ("-oops", "Unknown command line argument '-oops'"),
        ("--sprase", "Did you mean '--sparse'?"),
        ("--failure_mode=all", "Did you mean '--failure-mode'?"),
        ("--failure-mode=some", "is not one of any|all|warn"),
        ("-j=many", "not a whole number"),
        ("-sparse=maybe", "not true or false"),
        ("-o", "requires a value"),
        ("--debuginfod", "--debuginfod is not supported"),
        ("--memprof-version=3", "MemProf"),
        ("--weighted-input=0,x", "input weight must be a positive integer"),
    ],
)
def test_wrong_options(word, message):
    assert message in run("merge", RAW[0], word, status=1).err


def test_help_and_version():
    assert "LLVM version 22" in run("--version").out and run("-version").out.startswith(
        "profmerge "
    )
    for command in ("merge", "show", "overlap", "order", "check", "diff"):
        assert f"  {command} " in run("--help").out
        assert f" {command} [options]" in run(command, "-help").out
    assert "Did you mean '--instr'?" in run("merge", "--inst", status=1).err
    assert "Did you mean 'merge'?" in run("mrege", status=1).err
    assert "no input files specified" in run("merge", status=1).err


def test_order_is_operands_then_weighted_then_list(tmp_path):
    for name in ("a", "b", "c,d", "e"):
        (tmp_path / name).touch()
    got = listed("-f", "-", "--weighted-input=2,b", "a", input=b"# no\nc,d\n3, e\n", cwd=tmp_path)
    assert got == ["1,a", "2,b", "1,c,d", "3,e"]


@pytest.mark.parametrize("habit", HABITS)
def test_text_lists_and_response_files_as_people_save_them(habit, tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(HABITS[habit](text).encode())
        return tmp_path / name

    clean = write_text(
        tmp_path / "prófil ü", {("größe", 1): [1, 2], ("$s4main", 2): [3]}, "# é\n:ir"
    )
    assert merge(save("text", clean.read_text())) == merge(clean)
    real = merge("--text", "--keep-vtable-symbols", *runs("clang22-vtable"))
    assert merge("--text", "--keep-vtable-symbols", save("real", real.decode())) == real
    assert merge("-f", save("list", f"# three\n{clean}\n2,{clean}\n")) == merge(clean, clean, clean)
    assert merge(f"""@{save("words", f'--text{chr(10)}"{clean}"{chr(10)}')}""") == merge(
        "--text", clean
    )


def test_text_far_longer_than_a_window(tmp_path):
    records = {(f"f{i}" + "x" * (i % 300), i): [i] * (1 + i % 7) for i in range(6000)}
    records["y" * 600_000, 1] = list(range(100_000))
    path = write_text(tmp_path / "p", records)
    for profile in (path, "-"):
        assert {k: r.counts for k, r in merged(profile, input=path.read_bytes()).items()} == records
    with open(path, "a") as text:
        text.write("last\n1\n1\nnone\n")
    assert f"(at line {path.read_text().count(chr(10))})" in run("merge", path, status=1).err


def test_utf16_is_refused_and_not_misread(tmp_path):
    (tmp_path / "list").write_text(f"{RAW[0]}\n", encoding="utf-16")
    assert "expected UTF-8" in run("merge", "-f", tmp_path / "list", status=1).err


def test_response_files_quote_nest_and_do_not_loop(tmp_path):
    for name in ("a b", "it's", "@c"):
        (tmp_path / name).touch()
    (tmp_path / "inner").write_text("it\\'s \\\n @c")
    (tmp_path / "outer").write_text("'a b' @inner")
    assert listed("@outer", cwd=tmp_path) == ["1,a b", "1,it's", "1,@c"]
    (tmp_path / "inner").write_text("@outer")
    assert "in a circle" in run("merge", "@outer", cwd=tmp_path, status=1).err


def test_pipes_are_read_like_files():
    assert merge("-", input=RAW[0].read_bytes()) == merge(RAW[0])
    script = '"$0" merge <(cat "$1") <(cat "$2")'
    assert call("bash", "-c", script, PROFMERGE, *RAW[:2]).stdout == merge(*RAW[:2])
    assert "only once" in run("merge", "-", "-", input=b"", status=1).err


def test_a_walk_is_sorted_and_gives_each_file_once(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b", "sub/a", ".hidden", ".profmerge-unfinished-0"):
        (tmp_path / name).touch()
    os.symlink(".", tmp_path / "loop")
    os.symlink("b", tmp_path / "symbolic")
    os.symlink("nowhere", tmp_path / "dangling")
    os.link(tmp_path / "b", tmp_path / "hard")
    os.mkfifo(tmp_path / "fifo")
    assert listed(".", cwd=tmp_path) == ["1,./.hidden", "1,./b", "1,./sub/a"]


def test_an_output_met_in_a_walk_must_be_named(tmp_path):
    (tmp_path / "run").write_bytes(RAW[0].read_bytes())
    output = tmp_path / "out"
    merge(tmp_path, "-o", output)
    assert "remove it, or name it" in run("merge", tmp_path, "-o", output, status=1).err
    assert output.read_bytes() == merge(RAW[0])
    merge(tmp_path, output, "-o", output)
    assert output.read_bytes() == merge(RAW[0], RAW[0])


def test_files_that_llvm_refuses_for_their_spelling():
    assert merged(FAULTS / "bom.proftext") and merged(FAULTS / "trailing-space.proftext")
    records = merged(FAULTS / "bitmap-256-own-output.proftext").values()
    assert max(len(record.bitmap) for record in records) == 256
    assert merged("-f", "list-blank-crlf.txt", cwd=FAULTS)


def pack(method, data, *options):
    return (
        gzip.compress(data)
        if method == "gzip"
        else call(tool("zstd"), "-c", *options, input=data).stdout
    )


@pytest.mark.parametrize("method", ["gzip", "zstd"])
def test_compressed_inputs(method, tmp_path):
    long_text = write_text(tmp_path / "text", {(f"f{i}", 1): [0] * 50 for i in range(9000)})
    for path in (RAW[0], runs("indexed22-vtable")[0], long_text):
        data, packed = path.read_bytes(), tmp_path / "packed"
        packed.write_bytes(pack(method, data))
        assert merge(packed, packed) == merge(path, path)
        assert run("show", packed).out == run("show", path).out
        assert merge("-", input=pack(method, data[:99]) + pack(method, data[99:])) == merge(path)


@pytest.mark.parametrize("method", ["gzip", "zstd"])
def test_damaged_compressed_inputs_add_nothing(method, tmp_path):
    packed = pack(method, RAW[1].read_bytes())
    flipped = packed[:200] + bytes([packed[200] ^ 1]) + packed[201:]
    for index, data in enumerate(
        [packed[:-1], packed[:4], packed[:100], flipped, packed + b"junk"]
    ):
        (tmp_path / str(index)).write_bytes(data)
    result = run("merge", "--failure-mode=all", tmp_path, RAW[0])
    assert result.err.count(f"{method} stream is damaged") == 4 and result.stdout == merge(RAW[0])
    assert f"a whole {method} stream is followed by 4 bytes" in result.err
    assert "followed by 1 bytes" in run("merge", "-", input=packed + b"\n", status=1).err


@pytest.mark.parametrize("method", ["gzip", "zstd"])
@pytest.mark.parametrize("zeros", [1, 4, 10240])
def test_zeros_after_a_compressed_input_are_padding(method, zeros):
    assert merge("-", input=pack(method, RAW[0].read_bytes()) + bytes(zeros)) == merge(RAW[0])


@pytest.mark.parametrize("method", ["gzip", "zstd"])
def test_a_large_compressed_profile_is_read(method):
    padded = RAW[0].read_bytes() + bytes(70 << 20)
    assert merge("-", input=pack(method, padded)) == merge(RAW[0])


@pytest.mark.parametrize("method", ["gzip", "zstd"])
def test_a_large_compressed_file_that_is_no_profile_is_refused(method):
    assert (
        "is not a profile" in run("merge", "-", input=pack(method, bytes(70 << 20)), status=1).err
    )


def test_endless_inputs_end(tmp_path):
    assert "is not a profile" in run("merge", "/dev/zero", status=1).err
    for level in range(30):
        (tmp_path / str(level)).write_text(f"@{level + 1} @{level + 1}")
    assert "response files" in run("merge", "@0", cwd=tmp_path, status=1).err


@pytest.mark.parametrize("text", ["main\n1\n1\n7\n", "main:7:1\n 1: 7\n"], ids=["instr", "sample"])
def test_joined_text_files_may_each_have_a_byte_order_mark(text):
    assert merge("-", input=2 * f"\ufeff{text}".encode()) == merge("-", input=2 * text.encode())


def test_an_empty_way_to_correlate_is_none():
    assert merge("--correlate=", RAW[0]) == merge(RAW[0])
