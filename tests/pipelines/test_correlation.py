"""Profiles that hold only counters, with the binaries that real compilers and linkers make. What
they must merge to is the profile of the same program built without correlation."""

import shutil
from pathlib import Path

import pytest
import yaml
from support import PROGRAMS, TESTDATA, call, from_text, merged, reference, run, tool
from toolchain import train

DISPATCH = [PROGRAMS / "dispatch.c"]
INLINE = [PROGRAMS / "inline_main.cpp", PROGRAMS / "inline_other.cpp"]
IR = ["-fprofile-generate", "-mllvm", "-disable-vp"]  # correlation has no value profiles
MCDC = ["-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc"]
OPTION = {"binary": "--binary-file", "debug-info": "--debug-info"}
ROUNDS = [10, 450]


@pytest.fixture(params=OPTION)
def mode(request):
    return request.param


def build(llvm, mode, output, *words):
    return llvm.build(output, *llvm.correlating(mode), *words)


def uncorrelated(llvm, output, *words):
    return train(llvm.build(output, *words), ROUNDS)


def expect(llvm, folder, *words):
    records = llvm.merged(*uncorrelated(llvm, folder / "plain", *words))
    assert any(any(record.counts) for record in records.values())
    return records


def quietly_merged(*words):
    result = run("merge", "--text", *words)
    assert result.err == ""
    return from_text(result.out)


def refusal(*words):
    result = run("merge", *words, status=1)
    assert result.out == ""
    return result.err


def file_under_build_id(binary, directory):
    build_id = call("readelf", "-n", binary).out.split("Build ID: ")[1].split()[0]
    path = directory / ".build-id" / build_id[:2] / f"{build_id[2:]}.debug"
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(binary, path)


@pytest.mark.parametrize("linker", ["ld.bfd", "ld.lld"])
@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_inline_functions_of_several_objects_count_once(llvm, mode, tmp_path, linker, optimisation):
    words = [*IR, optimisation, f"--ld-path={tool(linker)}", *INLINE]
    program = build(llvm, mode, tmp_path / "prog", *words)
    got = quietly_merged(OPTION[mode], program, *train(program, ROUNDS))
    assert got == expect(llvm, tmp_path, *words)


@pytest.mark.parametrize(
    "debug", ["-gdwarf-4", "-gdwarf-5", "-gz", "-gdwarf-4 -gsplit-dwarf", "-gdwarf-5 -gsplit-dwarf"]
)
def test_forms_of_debug_info(llvm, tmp_path, debug):
    objects = [tmp_path / f"{source.stem}.o" for source in INLINE]
    for source, output in zip(INLINE, objects):
        llvm.compile(output, "-c", *llvm.correlating("debug-info"), *debug.split(), *IR, source)
    program = llvm.build(tmp_path / "prog", "-fprofile-generate", *debug.split(), *objects)
    words = ["--debug-info", program, *train(program, ROUNDS)]
    assert quietly_merged(*words) == expect(llvm, tmp_path, *IR, *INLINE)
    probes = yaml.safe_load(run("show", "--show-format=yaml", *words[:2]).out)["Probes"]
    files = {Path(probe["File"]).name for probe in probes}
    assert files == {"inline.hpp", "inline_main.cpp", "inline_other.cpp"}
    if "split" in debug:
        objects[1].with_suffix(".dwo").unlink()
        assert ".dwo file that was not found" in refusal(*words)


def test_missing_debug_info_that_describes_no_counters(llvm, tmp_path):
    (tmp_path / "plain.c").write_text("int plain(int x) { return x + 1; }")
    llvm.compile(tmp_path / "plain.o", "-g", "-gsplit-dwarf", "-c", "plain.c")
    (tmp_path / "plain.dwo").unlink()
    program = build(llvm, "debug-info", tmp_path / "prog", *IR, *DISPATCH, "plain.o")
    assert quietly_merged(f"--debug-info={program}", *train(program, ROUNDS)) == expect(
        llvm, tmp_path, *IR, *DISPATCH
    )


def test_stripped_program_with_a_separate_debug_file(llvm, mode, tmp_path):
    program = build(llvm, mode, tmp_path / "prog", *IR, *DISPATCH)
    debug_file = tmp_path / "prog.debug"
    call("objcopy", "--only-keep-debug", program, debug_file)
    call("objcopy", "--strip-all", "-R", "__llvm_covdata", "-R", "__llvm_covnames", program)
    profiles = train(program, ROUNDS)
    assert quietly_merged(OPTION[mode], debug_file, *profiles) == expect(
        llvm, tmp_path, *IR, *DISPATCH
    )
    assert f"{program}: unable to correlate" in refusal(OPTION[mode], program, *profiles)


def test_several_binaries_in_one_merge(llvm, mode, tmp_path):
    programs = [build(llvm, mode, tmp_path / name, *IR, *sources)
                for name, sources in (("one", DISPATCH), ("two", INLINE))]
    profiles = [profile for program in programs for profile in train(program, ROUNDS)]
    wanted = llvm.merged(*uncorrelated(llvm, tmp_path / "plain-one", *IR, *DISPATCH),
                         *uncorrelated(llvm, tmp_path / "plain-two", *IR, *INLINE))
    named = [f"{OPTION[mode]}={program}" for program in programs]
    assert quietly_merged(*named, *profiles) == wanted

    looked_up = [f"--correlate={mode}", "--debug-file-directory", tmp_path / "symbols", *profiles]
    file_under_build_id(programs[0], tmp_path / "symbols")
    assert "Missing build ID" in refusal(*looked_up)
    file_under_build_id(programs[1], tmp_path / "symbols")
    assert quietly_merged("-j", "3", *looked_up) == wanted


def test_program_with_a_shared_library(llvm, mode, tmp_path):
    def build_both(name, *words):
        library = llvm.build(tmp_path / f"lib{name}.so", *words, *IR, "-shared", "-fPIC",
                             PROGRAMS / "library.c")
        program = llvm.build(tmp_path / name, *words, *IR, PROGRAMS / "library_user.c", library)
        return library, program

    library, program = build_both("prog", *llvm.correlating(mode))
    words = [OPTION[mode], program, *train(program, ROUNDS)]
    wanted = llvm.merged(*train(build_both("plain")[1], ROUNDS))
    assert {"main", "library_apply"} <= {name for name, _ in wanted}
    assert quietly_merged(OPTION[mode], library, *words) == wanted
    assert "another binary" in refusal(*words)


def test_wrong_binary_of_the_same_shape_is_refused(llvm, mode, tmp_path):
    program = build(llvm, mode, tmp_path / "prog", *IR, *DISPATCH)
    other = build(llvm, mode, tmp_path / "other", *IR, "-Dlarge=renamed", *DISPATCH)
    profiles = train(program, ROUNDS)
    assert "another binary" in refusal(OPTION[mode], other, *profiles)
    assert "needs its binary" in refusal(*profiles)


def test_without_build_ids_the_counters_must_fit(llvm, mode, tmp_path):
    program, other = (build(llvm, mode, tmp_path / name, *IR, "-Wl,--build-id=none", *sources)
                      for name, sources in (("prog", DISPATCH), ("other", INLINE)))
    profiles = train(program, ROUNDS)
    assert "another binary" in refusal(OPTION[mode], other, *profiles)
    assert quietly_merged(OPTION[mode], other, OPTION[mode], program, *profiles) == expect(
        llvm, tmp_path, *IR, *DISPATCH
    )


def test_mcdc_bitmaps_survive(llvm, tmp_path):
    program = build(llvm, "binary", tmp_path / "prog", *MCDC, *DISPATCH)
    profiles = train(program, ROUNDS)
    got = quietly_merged("--binary-file", program, *profiles)
    assert any(any(record.bitmap) for record in got.values())
    assert got == merged(*uncorrelated(llvm, tmp_path / "plain", *MCDC, *DISPATCH))
    run("merge", "--binary-file", program, *profiles, "-o", tmp_path / "out")
    shown = call(llvm.tool("llvm-cov"), "show", "--show-mcdc", program,
                 f"-instr-profile={tmp_path}/out")
    assert "Decision: 100.00%" in shown.out


def test_debug_info_loses_mcdc_bitmaps_with_a_warning(llvm, tmp_path):
    llvm.need(18, "MC/DC")
    program = build(llvm, "debug-info", tmp_path / "prog", *MCDC, *DISPATCH)
    result = run("merge", "--debug-info", program, *train(program, ROUNDS))
    assert f"warning: {program}: debug info does not describe MC/DC bitmaps" in result.err


def test_zstd_debug_info_is_read_or_refused_by_name(tmp_path):
    program = TESTDATA / "clang22-correlate-debug-info/prog"
    call(tool("llvm-objcopy", "22"), "--compress-debug-sections=zstd", program, tmp_path / "prog")
    result = run("show", "--debug-info", tmp_path / "prog", status=None)
    if result.returncode:  # that depends on the libelf
        assert "compressed with zstd" in result.err
    else:
        assert result.out == run("show", "--debug-info", program).out


@pytest.mark.parametrize(
    "name, target, link",
    [
        ("Mach-O", "x86_64-apple-macos11", ["-c"]),
        ("PE", "x86_64-windows-msvc", ["-nostdlib", "-fuse-ld=lld", "-Wl,/entry:start"]),
    ],
)
def test_other_object_formats_are_refused_by_name(tmp_path, mode, name, target, link):
    tool("lld-link")
    (tmp_path / "start.c").write_text("int start(void) { return 0; }\n")
    call(tool("clang"), f"--target={target}", *link, "-Wl,/subsystem:console", "start.c", "-o",
         "prog.exe", cwd=tmp_path)
    (tmp_path / "in.proftext").write_text("f\n1\n1\n1\n")
    message = refusal(OPTION[mode], tmp_path / "prog.exe", tmp_path / "in.proftext")
    assert f"{name} binaries are not supported" in message


def test_debuginfod_is_refused_by_name():
    message = refusal("--debuginfod", "--correlate=binary", "in.profraw")
    assert "--debuginfod is not supported" in message


@pytest.mark.parametrize("sources", [["local.c"], INLINE], ids=["relative", "absolute"])
def test_show_debug_info_as_llvm_22_does(llvm, tmp_path, sources):
    shutil.copy(*DISPATCH, tmp_path / "local.c")
    words = ["show", "--debug-info", build(llvm, "debug-info", tmp_path / "prog", *IR, *sources)]
    for options in ([], ["--detailed-summary", "--show-prof-sym-list"]):
        assert run(*words, *options).out == call(reference(), *words, *options).out
    words.append("--show-format=yaml")
    probes = yaml.safe_load(run(*words).out)
    assert probes["Probes"] and probes == yaml.safe_load(call(reference(), *words).out)
