"""Order files from the real traces of a generated program with thousands of functions."""

import random
from types import SimpleNamespace

import pytest
from pages import rate
from support import PROFMERGE, call, reference, run, tool
from toolchain import train

FEATURES, FEATURE_SIZE, START_UP_SIZE, RUNS, HELD_OUT = 40, 50, 200, 60, 15
TEMPORAL = ["-fprofile-generate", "-mllvm", "-pgo-temporal-instrumentation"]


def program_text(chance):
    """Each letter of the argument runs one feature. A feature has functions of its own, which lie
    scattered over the file, and borrows some from its neighbour."""
    count = START_UP_SIZE + FEATURES * FEATURE_SIZE
    lines = ["volatile int sink;"]
    for number in chance.sample(range(count), count):
        linkage = "static " if number % 2 else ""
        lines.append(f"{linkage}void f{number}(void) {{ {'sink++; ' * chance.randint(1, 12)}}}")

    def calls(numbers):
        return " ".join(f"f{number}();" for number in numbers)

    lines.append(f"int main(int argc, char **argv) {{ {calls(range(START_UP_SIZE))}")
    lines.append("for (char *letter = argv[1]; *letter; letter++) switch (*letter - '0') {")
    for feature in range(FEATURES):
        first = START_UP_SIZE + feature * FEATURE_SIZE
        borrowed = chance.sample(range(first - FEATURE_SIZE, first), 10)
        own = range(first, first + FEATURE_SIZE)
        lines.append(f"case {feature}: {calls([*borrowed, *own])} break;")
    return "\n".join([*lines, "} }\n"])


@pytest.fixture(scope="module")
def traced(llvm, tmp_path_factory):
    llvm.need(17, "temporal profiling")
    folder, chance = tmp_path_factory.mktemp("traced"), random.Random(1)
    source = folder / "features.c"
    source.write_text(program_text(chance))
    letters = [chr(ord("0") + feature) for feature in range(FEATURES)]
    popularity = [1 / (rank + 3) for rank in range(FEATURES)]
    arguments = ["".join(chance.choices(letters, popularity, k=8)) for _ in range(RUNS)]
    profile = folder / "traces.profdata"
    run("merge", *train(llvm.build(folder / "traced", *TEMPORAL, source), arguments), "-o", profile)
    plain = folder / "plain.o"
    llvm.compile(plain, "-c", "-ffunction-sections", source)
    return SimpleNamespace(profile=profile, object=plain)


def test_lld_lays_functions_out_in_that_order(llvm, traced, tmp_path):
    order_file = tmp_path / "order.txt"
    run("order", traced.profile, "-o", order_file)
    linked = llvm.compile(tmp_path / "prog", f"--ld-path={tool('ld.lld')}", traced.object,
                          f"-Wl,--symbol-ordering-file={order_file}")
    assert linked.err == ""
    wanted = [line for line in order_file.read_text().splitlines() if line[0] != "#"]
    assert len(wanted) > 1500
    symbols = [line.split()[-1] for line in call("nm", "-n", tmp_path / "prog").out.splitlines()]
    first = symbols.index(wanted[0])
    assert symbols[first:first + len(wanted)] == wanted
    call(tmp_path / "prog", "012")


def test_held_out_traces_touch_no_more_pages_than_under_llvm_22(traced):
    ours, theirs = (
        rate(program, traced.profile, traced.object, HELD_OUT)
        for program in (PROFMERGE, reference())
    )
    assert 0 < ours.pages <= theirs.pages
    assert 0 < ours.area <= theirs.area
