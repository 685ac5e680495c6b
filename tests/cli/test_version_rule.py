"""The choice between versions 12 and 13, on seeded hashes as Clang 19, 22 and rustc make them.
Version 12 never comes out for Clang 22's digests, and a wrong 13 never comes without its note."""

import random
import re

import pytest
from rawfile import Binary, Function, Target
from support import THOROUGH, merge, run, to_text, version_of

SEEDS = range(3000 if THOROUGH else 120)
SHORT = 2**60 - 1
OBJECT_SIZE = 12
NOTE = "look like those of Clang 22"


def is_packing(number):
    return number <= SHORT and all(1 <= number >> shift & 63 <= 32
                                   for shift in range(0, number.bit_length(), 6))


def clang_object(chance, release, stem):
    """Small functions and large ones, some of them instances of one template."""
    hashes = []
    for _ in range(chance.choice([0, 1, 1, 1, 2, 3, 5])):
        digest = chance.getrandbits(64)
        # One in 1,000 looks like a small function's hash, and nothing can tell it from one.
        if not is_packing(digest & SHORT):
            hashes += [digest & SHORT if release == 22 else digest] * chance.choice([1, 1, 2])
    while len(hashes) < OBJECT_SIZE:
        codes = [chance.randint(1, 32) for _ in range(chance.randint(1, 10))]
        hashes.append(sum(code << 6 * place for place, code in enumerate(codes)))
    style = chance.choice(["{}_{}", "x.c:{}_{}", "_Z3{}{}v"])
    return [Function(style.format(stem, i), h, [1]) for i, h in enumerate(hashes)]


def rust_object(chance, stem):
    styles = ["_RNvCs1a_4{}1f{}", "_ZN4{}1f{}17h0123456789abcdefE", "{}_not_mangled_{}"]
    return [Function(styles[i % 3].format(stem, i), chance.getrandbits(64), [1])
            for i in range(OBJECT_SIZE)]


def write_program(path, chance, release, has_rust, as_text=False):
    """One run of a new program. Gives the number of Clang's digests in it, and of long ones."""
    objects = [clang_object(chance, release, f"{path.name}c{i}")
               for i in range(chance.randint(1, 3))]
    hashes = [f.hash for functions in objects for f in functions if not is_packing(f.hash)]
    objects += [rust_object(chance, f"{path.name}r{i}") for i in range(2 * has_rust)]
    chance.shuffle(objects)
    functions = sum(objects, [])
    if as_text:
        path.write_text(to_text({(f.name, f.hash): f.counts for f in functions}, header=""))
    else:
        path.write_bytes(Binary(functions, Target(flags=0), names_per_block=OBJECT_SIZE).dump())
    return len(hashes), sum(h > SHORT for h in hashes)


@pytest.mark.parametrize("as_text", [False, True], ids=["raw", "text"])
@pytest.mark.parametrize("has_rust", [False, True], ids=["clang", "with-rust"])
@pytest.mark.parametrize("release", [19, 22])
def test_one_program_alone(release, has_rust, as_text, tmp_path):
    wrong = 0
    for seed in SEEDS:
        digests, _ = write_program(tmp_path / "p", random.Random(seed), release, has_rust, as_text)
        result = run("merge", tmp_path / "p")
        is_13 = version_of(result.stdout) == 13
        if release == 22 and digests:
            assert is_13 and "warning" not in result.err, seed
        elif is_13:
            assert NOTE in result.err, seed
            wrong += 1
    # Text has no object files to tell Rust's unmangled functions from C's by.
    assert (has_rust and as_text) or wrong < len(SEEDS) / 16


@pytest.mark.parametrize("has_rust", [False, True], ids=["clang", "with-rust"])
@pytest.mark.parametrize("releases", [(19, 19, 19), (19, 19, 22), (19, 22, 19), (22, 22, 22)],
                         ids=str)
def test_rounds_of_updates(releases, has_rust, tmp_path):
    output = tmp_path / "out"
    for seed in SEEDS[::2]:
        chance, needs_13, older = random.Random(seed), False, 0
        output.unlink(missing_ok=True)
        programs = [tmp_path / f"p{index}" for index in range(len(releases))]
        for program, release in zip(programs, releases):
            digests, long_ones = write_program(program, chance, release, has_rust)
            needs_13 |= release == 22 and digests > 0
            older += long_ones
            said = run("merge", "--update", program, "-o", output).err
            is_13 = version_of(output.read_bytes()) == 13
            assert is_13 if needs_13 else not is_13 or NOTE in said, seed
            if is_13 and not has_rust:
                assert re.findall(r"but (\d+) function", said) == [str(older)] * bool(older), seed
        assert merge(*programs) == output.read_bytes(), seed


def test_rust_alone_never_asks_for_13(tmp_path):
    chance = random.Random(1)
    functions = sum((rust_object(chance, f"r{i}") for i in range(40)), [])
    assert any(f.hash <= SHORT and "not_mangled" in f.name for f in functions)
    result = run("merge", "-", input=Binary(functions, Target(flags=0)).dump())
    assert version_of(result.stdout) == 12 and not result.err
    assert not run("merge", "--for-llvm=22", "-", input=result.stdout).err


def test_each_binary_of_one_file_is_judged_by_itself():
    old, new = (Binary([Function(name, digest, [1]), Function(f"small_{name}", 24, [1])],
                       Target(flags=0)).dump() for name, digest in (("f", 2**63), ("g", 2**59)))
    assert version_of(merge("-", input=old)) == 12
    result = run("merge", "-", input=old + new)
    assert version_of(result.stdout) == 13 and "1 function's hash is older" in result.err


def test_one_text_that_holds_both_compilers():
    def version(hashes):
        text = to_text({(name, h): [1] for name, h in hashes}, header="")
        return version_of(merge("-", input=text.encode()))

    old = [(f"f{i}", 2**63 + 2**59 + i) for i in range(40)]
    new = [(f"g{i}", 2**58 + i) for i in range(40)]
    assert version(old + new[:3]) == 7
    assert version(old + new) == 13
    assert version([*old, ("f7", 2**59 + 7)]) == 13


def test_one_object_of_clang_22_among_many_older_ones():
    old = [Function(f"a.c:f{i}", 2**63 + 2**59 + i, [1]) for i in range(96)]
    new = [Function(f"b.c:g{i}", 2**58 + i, [1]) for i in range(8)]
    program = Binary(old[:48] + new + old[48:], Target(flags=0), names_per_block=8)
    result = run("merge", "-", input=program.dump())
    assert version_of(result.stdout) == 13 and "96 functions' hashes are older" in result.err


def test_rust_without_mangled_names_is_not_called_older():
    clang = [Function("small", 24, [1]), Function("large", 2**58, [1])]
    rust = [Function(f"exported_{i}", 2**63 + i, [1]) for i in range(2)]
    program = Binary(clang + rust, Target(flags=0), names_per_block=2)
    result = run("merge", "-", input=program.dump())
    assert version_of(result.stdout) == 13 and "older" not in result.err
