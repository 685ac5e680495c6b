"""show's text, against the stored results of llvm-profdata 22."""

import pytest
from stored import ours_and_stored
from support import TESTDATA, runs

OPTION_SETS = [
    "",
    "--all-functions --counts --ic-targets --memop-sizes --show-vtables",
    "--function=geo --counts --topn=4",
    "--all-functions --text",
    "--covered",
    "--showcs --all-functions --hot-func-list",
    "--value-cutoff=20 --list-below-cutoff",
    "--detailed-summary --binary-ids --profile-version --temporal-profile-traces",
    "--detailed-summary --detailed-summary-cutoffs=800000,5 --detailed-summary-cutoffs=999999",
]
CASES = ["clang22-vtable", "clang22-mcdc", "clang22-temporal", "clang22-ppc32-ir", "clang22-csir"]
CASES += ["indexed22-vtable", "indexed17-temporal", "indexed9-frontend", "clang22-correlate-dwarf4"]
PROFILES = {case: runs(case)[0] for case in CASES}
PROFILES["text"] = TESTDATA / "text/clang22-temporal.proftext"


@pytest.mark.parametrize("case", PROFILES)
def test_text_is_that_of_llvm_22(case):
    for options in OPTION_SETS:
        ours, theirs = ours_and_stored("show", *options.split(), PROFILES[case])
        assert ours == theirs, options
