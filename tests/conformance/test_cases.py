"""Every recorded case prints, warns and fails as R did. `python -m tools.record` records them."""

import pytest

from tools.cases import CASES, differences, notebook, read_cases, run_cell

ALL = {f"{path.stem}:{case.name}": case for path in sorted(CASES.glob("*.txt")) for case in read_cases(path)}


@pytest.mark.parametrize("name", ALL)
def test_case(name):
    with notebook() as scope:
        found = differences(ALL[name].expected, run_cell(ALL[name].py, scope))
    if found:
        pytest.fail("\n".join(found), pytrace=False)
