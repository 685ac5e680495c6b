#!/usr/bin/env python3
"""generate.py manual|bash|zsh TEMPLATE PROGRAM...: fills in a template from PROGRAM's --help."""

import sys
from pathlib import Path

from completions import bash, zsh
from help_text import read_commands
from manual import manual


def main(kind: str, template: str, *program: str) -> None:
    make_parts = {"manual": manual, "bash": bash, "zsh": zsh}[kind]
    text = Path(template).read_text()
    for name, part in make_parts(read_commands(list(program))).items():
        text = text.replace(f"@{name}@", part.rstrip("\n"))
    print(text, end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
