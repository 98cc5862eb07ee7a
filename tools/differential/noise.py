"""Tell rounding noise from a real difference, by disturbing R's input in its last bits."""

import difflib

from tools.cases import Outcome

# Equal values move together, so that ties stay ties.
_DISTURB = """
set.seed({seed})
d[] <- lapply(d, function(x) if (!is.double(x)) x else {{
  values <- unique(x)
  (values * (1 + sample(-2:2, length(values), TRUE) * .Machine$double.eps))[match(x, values)]
}})
"""


def disturbed(data: str, seed: int) -> str:
    """R code that builds the frame `d` with each number moved by at most a few units in its last place."""
    return data + _DISTURB.format(seed=seed)


def is_noise(expected: Outcome, got: Outcome, reruns: list[Outcome]) -> bool:
    """Whether every line of R's that rlm has otherwise is one that R itself does not reproduce."""
    unstable = set().union(*(_changed_lines(expected, rerun) for rerun in reruns))
    return _changed_lines(expected, got) <= unstable


def _changed_lines(expected: Outcome, other: Outcome) -> set[int | str]:
    matcher = difflib.SequenceMatcher(None, expected.out.split("\n"), other.out.split("\n"), autojunk=False)
    changed: set[int | str] = set()
    for tag, start, stop, _, _ in matcher.get_opcodes():
        if tag != "equal":
            changed.update(range(start, max(stop, start + 1)))
    if bool(expected.error) != bool(other.error) or expected.error not in other.error:
        changed.add("error")
    matched = [[ours in theirs for theirs in other.warnings] for ours in expected.warnings]
    if not all(map(any, matched)) or sum(map(any, zip(*matched, strict=True))) < len(other.warnings):
        changed.add("warnings")
    return changed
