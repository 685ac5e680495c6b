"""The parts of the completion scripts that list subcommands and options."""

import re
from shlex import quote

from help_text import Command, Option


def bash_value(option: Option) -> str:
    if option.choices():
        return "|".join(option.choices())
    return "FILE" if option.takes_file() else "DIRECTORY" if option.takes_directory() else "OTHER"


def bash_words(option: Option) -> list[str]:
    names = [f"--{option.name}", *([f"-{option.letter}"] if option.letter else [])]
    return [f"{name}={bash_value(option)}" if option.value else name for name in names]


def bash(commands: list[Command]) -> dict[str, str]:
    cases = []
    for command in commands:
        words = (quote(word) for option in command.options() for word in bash_words(option))
        cases.append(f"    {command.name}) options=({' '.join(words)}) ;;")
    return {"COMMANDS": " ".join(c.name for c in commands), "OPTIONS": "\n".join(cases)}


def zsh_escape(text: str) -> str:
    return re.sub(r"([][:\\])", r"\\\1", text)


def zsh_action(option: Option) -> str:
    if option.choices():
        return f"({' '.join(option.choices())})"
    return "_files" if option.takes_file() else "_files -/" if option.takes_directory() else " "


def zsh_words(option: Option) -> list[str]:
    rest = f"[{zsh_escape(option.help)}]"
    if option.value:
        rest += f":{zsh_escape(option.value)}:{zsh_action(option)}"
    long = f"*--{option.name}{'=' if option.value else ''}{rest}"
    return [long, f"*-{option.letter}{rest}"] if option.letter else [long]


def zsh(commands: list[Command]) -> dict[str, str]:
    cases = []
    for command in commands:
        words = (quote(word) for option in command.options() for word in zsh_words(option))
        lines = "".join(f"    {word}\n" for word in words)
        cases.append(f"{command.name}) known=(\n{lines}) ;;")
    summaries = (quote(f"{command.name}:{command.summary}") for command in commands)
    return {"COMMANDS": "\n".join(f"    {line}" for line in summaries), "OPTIONS": "\n".join(cases)}
