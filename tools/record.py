"""Record the output of conformance cases from a live R: `python -m tools.record [FILE ...]`."""

import argparse
import re
from pathlib import Path

from tools.cases import CASES, Outcome, read_cases
from tools.live_r import run_r

# TSA is not on conda-forge, so cases that call it keep the output that they have.
_NEEDS_TSA = re.compile(r"\b(runs|zlag)\(")


def record(path: Path) -> None:
    cases = read_cases(path)
    recordable = [case for case in cases if not _NEEDS_TSA.search(case.r)]
    for case, (outcome,) in zip(recordable, run_r([[case.r] for case in recordable]), strict=True):
        case.expected = _keep_excerpts(case.expected, outcome)
    path.write_text("".join(case.text() for case in cases), encoding="utf-8")


def _keep_excerpts(old: Outcome, new: Outcome) -> Outcome:
    """A case may hold just the start of a long message, for as long as R's message contains it."""
    warnings = [next((kept for kept in old.warnings if kept in warning), warning) for warning in new.warnings]
    return Outcome(new.out, warnings, old.error if old.error and old.error in new.error else new.error)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    for file in parser.parse_args().files or sorted(CASES.glob("*.txt")):
        record(file)
