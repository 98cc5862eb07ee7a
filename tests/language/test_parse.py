"""Any text parses or gives an RError, and what is deparsed parses back to the same tree."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlm import RError
from rlm.language.deparse import deparse, deparse_lines
from rlm.language.parse import parse

quick = settings(derandomize=True, database=None, deadline=None, max_examples=400)

OPERATORS = ["+", "-", "*", "/", ":", "^", "**", "%in%", "%%", "<", ">=", "==", "&", "|", "&&", "~"]
ATOMS = [
    "x",
    "a.b",
    "`a b`",
    "`if`",
    "größe",
    ".",
    "0",
    "1",
    "2.50",
    "1e5",
    "3L",
    "0x1F",
    "TRUE",
    "NA",
    "'s\\n\"'",
    "''",
]
PIECES = [*OPERATORS, *ATOMS, *"()[],=$!`'\"\\#\n{};@", "[[", "]]", "::", "f(", "<-", " ", "if"]

expressions = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds(str.format, st.sampled_from(["({})", "-{}", "!{}", "f({})", "{}$z", "{}[, 1]", "x[[{}]]"]), inner),
        st.builds("base::g({}, `k 1` = {})".format, inner, inner),
    ),
    max_leaves=25,
)


@quick
@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map("".join), expressions))
def test_text_gives_an_error_or_a_tree_that_survives_deparsing(source):
    try:
        tree = parse(source)
    except RError as error:
        assert "^" in str(error)
        return
    assert parse(deparse(tree)) == tree
    assert parse("\n".join(deparse_lines(tree, cutoff=20))) == tree


@pytest.mark.parametrize(
    ("source", "start", "column"),
    [
        ("y ~ a b", "unexpected symbol", 6),
        ("y ~ log(x", "unexpected end of input", 9),
        ("y ~ x + * z", "unexpected '*'", 8),
        ("y = x", "unexpected '='", 2),
        ("销量 ~ 2x", "unexpected symbol", 8),
        ("a < b < c", "unexpected '<'", 6),
    ],
)
def test_a_caret_points_at_the_mistake(source, start, column):
    with pytest.raises(RError) as caught:
        parse(source)
    message, shown, caret, *_ = str(caught.value).splitlines()
    assert (message, shown, caret.index("^")) == (start, f"  {source}", column + 2)
