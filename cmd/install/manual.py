"""The parts of the manual page that list subcommands and options, in scdoc's markup."""

import re

from help_text import Command, Option


def escape(text: str) -> str:
    return re.sub(r"([\\*_])", r"\\\1", text)


def describe_option(option: Option) -> str:
    letter = f"*-{option.letter}*, " if option.letter else ""
    value = f"=_{escape(option.value)}_" if option.value else ""
    # The backslash keeps scdoc from taking the first character for a list or a table.
    guard = "\\" if re.match(r"[-.[|\];#]", option.help) else ""
    return f"{letter}*--{option.name}*{value}\n\t{guard}{escape(option.help)}.\n"


def describe_command(command: Command) -> str:
    parts = [f"# {command.name.upper()}\n", f"{escape(command.summary)}.\n"]
    for title, options in command.groups.items():
        parts += [f"## {title}\n", *map(describe_option, options)]
    return "\n".join(parts)


def manual(commands: list[Command]) -> dict[str, str]:
    usages = (f"*profmerge {c.name}* [_options_] _{escape(c.operands)}_\n" for c in commands)
    return {"SYNOPSIS": "\n".join(usages), "COMMANDS": "\n".join(map(describe_command, commands))}
