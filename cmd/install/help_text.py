"""Reads the program's subcommands and options back from its --help."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass, field

OPTION = re.compile(r"  (?:-(\w), )?--([\w-]+)(?:=(\S+))?(.*)")
CONTINUATION = " " * 8


@dataclass
class Option:
    name: str
    letter: str | None
    value: str | None  # its name in capitals, or its choices with | between them
    help: str

    def choices(self) -> list[str]:
        return self.value.split("|") if self.value and "|" in self.value else []

    def takes_directory(self) -> bool:
        return self.value == "DIRECTORY"

    def takes_file(self) -> bool:
        return self.value in ("FILE", "PATH")


@dataclass
class Command:
    name: str
    summary: str
    operands: str = ""
    groups: dict[str, list[Option]] = field(default_factory=dict)

    def options(self) -> list[Option]:
        listed = [option for group in self.groups.values() for option in group]
        return [*listed, Option("help", None, None, "List the options")]


def ask(program: list[str], *words: str) -> str:
    return subprocess.check_output([*program, *words, "--help"], text=True)


def read_options(command: Command, text: str) -> None:
    group: list[Option] = []
    for line in text.splitlines():
        if usage := re.fullmatch(r"USAGE: .* \[options\] ?(.*)", line):
            command.operands = usage[1]
        elif option := OPTION.fullmatch(line):
            group.append(Option(option[2], option[1], option[3], option[4].strip()))
        elif line.startswith(CONTINUATION):
            group[-1].help = f"{group[-1].help} {line.strip()}".lstrip()
        elif line.endswith(":"):
            group = command.groups.setdefault(line[:-1], [])
        elif line and not line.startswith("OVERVIEW: "):
            raise ValueError(f"{command.name} --help has a line of an unknown form: {line}")


def read_commands(program: list[str]) -> list[Command]:
    commands = [Command(*row) for row in re.findall(r"(?m)^  (\S+) +- (.*)", ask(program))]
    if not commands:
        raise ValueError("--help lists no subcommands")
    for command in commands:
        read_options(command, ask(program, command.name))
    return commands
