"""The manual page and the completions know every option of --help."""

import os
import pty
import re
import select
import subprocess

import pytest
from support import call, tool


@pytest.fixture(scope="module")
def options(prefix):
    """By subcommand."""
    names = re.findall(r"(?m)^  (\w+) ", call(prefix.program, "--help").out)
    option = re.compile(r"(?m)^  (?:-\w, )?(--[\w-]+)")
    found = {name: set(option.findall(call(prefix.program, name, "--help").out)) for name in names}
    assert "--sparse" in found["merge"] and "--all-functions" in found["show"]
    return found


def test_the_manual_lists_each_option_under_its_subcommand(prefix, options):
    tool("scdoc")
    page = (prefix.path / "share/man/man1/profmerge.1").read_text()
    sections = dict(part.split("\n", 1) for part in page.replace("\\-", "-").split("\n.SH ")[1:])
    for name, expected in options.items():
        assert set(re.findall(r"\\fB(--[\w-]+)\\fR", sections[name.upper()])) == expected
    assert "WEIGHT,PATH" in sections["MERGE"]


def complete_in_bash(prefix, *words):
    script = """source "$0"; COMP_WORDS=(profmerge "$@"); COMP_CWORD=$#; current=${!#}
        _profmerge profmerge "${current#=}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = prefix.path / "share/bash-completion/completions/profmerge"
    return set(call("bash", "-c", script, completion, *words).out.split())


def test_bash_completes_subcommands_and_options(prefix, options):
    assert complete_in_bash(prefix, "") == {*options, "--help", "--version"}
    for name, expected in options.items():
        offered = {word.rstrip("=") for word in complete_in_bash(prefix, name, "--")}
        assert offered == {*expected, "--help"}
    assert complete_in_bash(prefix, "merge", "--fail") == {"--failure-mode="}


@pytest.mark.parametrize(
    "words, expected",
    [
        (["--failure-mode", "="], {"any", "all", "warn"}),
        (["--failure-mode", "=", "a"], {"any", "all"}),
        (["-failure-mode", "w"], {"warn"}),
        (["-o", "-"], set()),
    ],
)
def test_bash_completes_values(prefix, words, expected):
    assert complete_in_bash(prefix, "merge", *words) == expected


def complete_in_zsh(prefix, folder, line):
    """What a real shell runs after the line, a tab and a return."""
    (folder / ".zshrc").write_text(
        f"fpath=({prefix.path}/share/zsh/site-functions $fpath)\n"
        "autoload compinit; compinit -u -D\n"
        'profmerge() { print -r -- "$*" >ran; exit }\nPS1=ready:\n'
    )
    ours, theirs = pty.openpty()
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    env = os.environ | {"ZDOTDIR": str(folder), "TERM": "vt100"}
    shell = subprocess.Popen([tool("zsh"), "-d", "-i"], cwd=folder, env=env, **terminal)
    try:
        seen = b""
        while b"ready:" not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)
        os.write(ours, f"profmerge {line}\t\n".encode())
        shell.wait(60)
    finally:
        shell.kill()
        os.close(ours)
        os.close(theirs)
    return (folder / "ran").read_text().strip()


@pytest.mark.parametrize(
    "line, expected",
    [
        ("mer", "merge"),
        ("merge --spa", "merge --sparse"),
        ("merge --failure-mode=w", "merge --failure-mode=warn"),
        ("show --counts -o a.pr", "show --counts -o a.profraw"),
        ("merge --sparse a.pr", "merge --sparse a.profraw"),
    ],
)
def test_zsh_completes(prefix, tmp_path, line, expected):
    (tmp_path / "a.profraw").touch()
    assert complete_in_zsh(prefix, tmp_path, line) == expected


def test_zsh_knows_each_option(prefix, options):
    script = (prefix.path / "share/zsh/site-functions/_profmerge").read_text()
    for name, expected in options.items():
        listed = script.partition(f"\n{name}) ")[2].partition(") ;;\n")[0]
        assert set(re.findall(r"'\*(--[\w-]+)", listed)) == {*expected, "--help"}


def test_no_option_hides_another_of_its_name(prefix, options):
    for name, distinct in options.items():
        listed = re.findall(r"(?m)^  (?:-\w, )?--", call(prefix.program, name, "--help").out)
        assert len(listed) == len(distinct), name
