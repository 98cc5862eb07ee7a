import numpy as np

from rlm import options
from rlm.printing.layout import display_width, matrix_text, named_vector_text, vector_text, wrap_lines


def test_wide_and_combining_characters():
    assert [display_width(text) for text in ("abc", "北京", "e\u0301", "größe")] == [3, 4, 1, 5]


def test_no_line_exceeds_the_width_and_no_cell_is_lost():
    rng = np.random.default_rng(0)
    for width in range(25, 90):
        options(width=width)
        cells = [str(rng.choice(["x", "北"])) * int(rng.integers(1, 6)) for _ in range(30)]
        names = [f"n{i}" for i in range(30)]
        for text in (
            vector_text(cells),
            named_vector_text(cells, names),
            matrix_text([[c] for c in cells], ["r"], names),
        ):
            assert max(map(display_width, text.splitlines())) <= width
            assert [word for word in text.split() if word[0] in "x北"] == cells


def test_strwrap():
    assert wrap_lines("a b. C d?  e f.) g\n\nnew para x", 10) == ["a b. C d?", "e f.) g", "", "new para", "x"]
    assert wrap_lines("aaa. bbb ccc.  ddd", 80) == ["aaa. bbb ccc.  ddd"]
