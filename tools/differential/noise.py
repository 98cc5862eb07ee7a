"""Tell rounding noise from a real difference, by disturbing R's input in its last bits."""

import difflib

from rlm import RError, compare
from tools.cases import Outcome

# Equal values of the data move together, so that ties stay ties. The model matrix moves as well, as it does in effect
# under another processor's rounding: that shows the noise in results that depend on factors alone.
_DISTURB = """
.jitter <- function(n) 1 + sin(seq_len(n)^2 + {seed} * seq_len(n)) * 4 * .Machine$double.eps
d[] <- lapply(d, function(x) if (is.double(x)) (unique(x) * .jitter(length(unique(x))))[match(x, unique(x))] else x)
for (.fitter in c("lm.fit", "lm.wfit")) {{
  trace(.fitter, quote(x[] <- x * .jitter(length(x))), print = FALSE, where = asNamespace("stats"))
}}
"""


def disturbed(data: str, seed: int) -> str:
    """R code that builds the frame `d` with each number moved by at most a few units in its last place."""
    return data + _DISTURB.format(seed=seed)


def is_noise(expected: Outcome, got: Outcome, reruns: list[Outcome]) -> bool:
    """Whether every line of R's that rlm has otherwise is one that R itself does not reproduce.

    One number that is pure noise can change the layout of all the others. Then those must still have R's digits.
    """
    # A rerun that fails says nothing about the lines that it did not reach.
    unstable = set().union(
        *(_changed_lines(expected, rerun) if got.error or not rerun.error else {"error"} for rerun in reruns)
    )
    changed = _changed_lines(expected, got)
    only_text = not changed & {"error", "warnings"} and not expected.error
    return changed <= unstable or bool(unstable and only_text and _same_digits(expected.out, got.out))


def kind_of(expected: Outcome, got: Outcome) -> str:
    """What sort of difference this is, when R reproduces its own output."""
    if expected.error or got.error:
        return "both stop, in other words" if expected.error and got.error else "only one side stops"
    if expected.out == got.out:
        return "other warnings"
    return "a zero with rounding error" if _same_digits(expected.out, got.out) else "other text"


def _same_digits(expected: str, got: str) -> bool:
    try:
        return bool(compare(got, expected))
    except RError:
        return False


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
