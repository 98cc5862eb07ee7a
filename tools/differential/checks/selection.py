"""Single terms, stepwise search and best subsets."""

from collections.abc import Iterator

from tools.differential.scene import Check, Scene, quoted


def checks(scene: Scene) -> Iterator[Check]:
    test, k = scene.pick(["none", "F", "Chisq"]), scene.pick([2, 2, 0.5, 4.6])
    scale = scene.pick(["0", "0", "0", "deviance(m) / 10"])
    options = f'test = "{test}", k = {k}, scale = {scale}'
    columns = [*map(quoted, scene.numeric + scene.factors), "flag", "w"]
    added = " + ".join(scene.some(columns, 3))
    upper = scene.pick([f"~ . + {added}", f"~ . + ({added})^2", f"~ (. + {scene.pick(columns)})^2", "~ . * flag"])
    yield Check.alike("extractAIC", f"extractAIC(m, {scale}, {k})")
    yield Check.alike("drop1", f"drop1(m, {options}, all.cols = {scene.pick(['TRUE'] * 4 + ['FALSE'])})")
    yield Check("drop1 of all", f"drop1(m, ~ ., {options})", f'drop1(m, "~ .", {options})')
    yield Check("add1", f"add1(m, {upper}, {options})", f"add1(m, {upper!r}, {options})")
    lower = f"~ {scene.pick(scene.terms)}"
    for function in ("step", "stepAIC"):
        r, py = scene.pick(
            [
                ("", ""),
                (f"{upper}, ", f"{upper!r}, "),
                (f"list(lower = {lower}, upper = {upper}), ", f"{{'lower': {lower!r}, 'upper': {upper!r}}}, "),
            ]
        )
        direction = scene.pick(["", "", ', direction = "both"', ', direction = "forward"', ', direction = "backward"'])
        rest = f"{options}{direction}{scene.pick(['', '', ', steps = 2'])})"
        yield Check(
            function,
            f"s <- {function}(m, {r}{rest}\ns\ns$anova\npredict(s, nd)",
            f"s = {function}(m, {py}{rest}\ns\ns['anova']\npredict(s, nd)",
        )
    if scene.n > 25:
        yield _subsets(scene, columns)


def _subsets(scene: Scene, columns: list[str]) -> Check:
    formula = f"y ~ {' + '.join(scene.some(columns, scene.pick([3, 5, 7])))}"
    method = scene.pick(["exhaustive", "exhaustive", "forward", "backward"])
    options = f'nbest = {scene.pick([1, 1, 2, 4])}, nvmax = {scene.pick([3, 8, 20])}, method = "{method}"'
    options += scene.pick(["", "", "", ", force.in = 2", ", force.out = 1", ", intercept = FALSE"])
    r, py = (", weights = d$w", ", weights = d['w']") if scene.weighted and not scene.has_missing else ("", "")
    fields = ["which", "rss", "rsq", "adjr2", "cp", "bic"]
    return Check(
        "regsubsets",
        f"r <- regsubsets({formula}, data = d, {options}{r})\ns <- summary(r)\ns\ncoef(r, 2)\nvcov(r, 2)\n"
        + "\n".join(f"s${name}" for name in fields),
        f"r = regsubsets({formula!r}, data = d, {Check.alike('', options).py}{py})\ns = summary(r)\ns\n"
        "r.coef(2)\nr.vcov(2)\n" + "\n".join(f"s[{name!r}]" for name in fields),
    )
