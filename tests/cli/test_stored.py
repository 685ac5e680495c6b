"""The results in testdata/llvm22 are those of llvm-profdata 22."""

import shlex

import pytest
from stored import SUBCOMMANDS, decode, live, results


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_llvm_22_still_writes_what_is_stored(subcommand):
    assert results(subcommand)
    for command, result in results(subcommand).items():
        assert live(*shlex.split(command)) == decode(result), command
