"""Looking at data: summaries, structure, tables, correlations and matrix algebra."""

from collections.abc import Iterator

from tools.differential.checks.printing import both, draw_numbers, with_options
from tools.differential.scene import Check, Scene

_USES = ["everything", "complete.obs", "pairwise.complete.obs", "na.or.complete", "all.obs"]


def _on(name: str, code: str, **values: tuple[str, str]) -> Check:
    """`code`, which is spelled alike in both languages, after each of `values` is bound to its name."""
    r = "".join(f"{variable} <- {r}\n" for variable, (r, _) in values.items())
    py = "".join(f"{variable} = {py}\n" for variable, (_, py) in values.items())
    return Check(name, r + code, py + Check.alike("", code).py.replace("str(", "str_("))


def _column(name: str) -> tuple[str, str]:
    return f'd[["{name}"]]', f'd["{name}"]'


def _columns(names: list[str]) -> tuple[str, str]:
    return f"d[{both(names)[0]}]", f"d[{names!r}]"


def _summaries(scene: Scene) -> Iterator[Check]:
    numbers = both(draw_numbers(scene, scene.pick([1, 2, 5, 12, 70])))
    column = _column(scene.pick([*scene.numeric, *scene.factors, "k", "flag"]))
    yield _on("summary of a frame", f"summary(d{scene.pick(['', '', ', digits = 2', ', maxsum = 3'])})")
    yield _on("summary of a vector", "summary(v)\nsummary(u)\nsummary(v, digits = 3)", v=numbers, u=column)
    framed = f"data.frame(v = {numbers[0]})", f"pd.DataFrame({{'v': {numbers[1]}}})"
    yield _on("summary of a column", "summary(v)\nstr(v)", v=framed)
    yield _on("str", "str(d)\nstr(v)\nstr(u)", v=numbers, u=column)
    yield _on("sort", f"sort(v, decreasing = {scene.pick(['TRUE', 'FALSE'])})\nwhich.max(v)\nwhich.min(v)", v=numbers)
    yield _on("na.omit", "tail(na.omit(d), 4)\nhead(complete.cases(d), 20)\nhead(sort(u), 9)", u=column)


def _tables(scene: Scene) -> Iterator[Check]:
    a, b, e = map(_column, scene.some([*scene.factors, "k", "flag"], 3))
    use = scene.pick(["no", "ifany", "always"])
    counted = Check.alike("", f'table({scene.pick(["a", "a, b", "first = a, b = b", "a, b, e"])}, useNA = "{use}")')
    code = f"tab\nprop.table(tab{scene.pick(['', ', 1'])})\naddmargins(tab)\nsummary(tab)"
    yield _on("table", code, a=a, b=b, e=e, tab=(counted.r, counted.py))
    groups = _columns(scene.some([*scene.factors, "k"], scene.pick([1, 2, 3])))
    yield _on(
        "tapply", "tapply(v, a, mean)\ntapply(v, groups, median, na.rm = TRUE)", v=_column("y"), a=a, groups=groups
    )


def _moments(scene: Scene) -> Iterator[Check]:
    frame = _columns(scene.some([*scene.numeric, "y", "k", "flag"], 4))
    y, x = _column("y"), _column(scene.pick([*scene.numeric, "k"]))
    how = f'use = "{scene.pick(_USES)}", method = "{scene.pick(["pearson", "pearson", "kendall", "spearman"])}"'
    for function in ("cor", "cov"):
        yield _on(
            function, f"{function}(v, {how})\n{function}(v, u, {how})\n{function}(u, t, {how})", v=frame, u=y, t=x
        )
    yield _on("var", "var(u)\nvar(u, t, na.rm = TRUE)\nvar(v)\ncov2cor(var(v, na.rm = TRUE))", v=frame, u=y, t=x)
    yield _on("sums", "colMeans(v)\ncolSums(v, na.rm = TRUE)\nhead(rowMeans(v, na.rm = TRUE))", v=frame)
    square = 'cor(v, use = "complete")'
    code = f"crossprod({square})\nsolve({square})\ndet({square})\ndiag(solve({square}))"
    if scene.n > 15:
        yield _on("solve", code, v=frame)


def checks(scene: Scene) -> Iterator[Check]:
    for check in (*_summaries(scene), *_tables(scene)):
        yield with_options(scene, check, exact=False)
    yield from _moments(scene)
