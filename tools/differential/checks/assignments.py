"""What assignments call around a model: binding, groups, collinearity and tables of coefficients."""

from collections.abc import Iterator

from tools.differential.scene import Check, Scene, quoted


def checks(scene: Scene) -> Iterator[Check]:
    yield Check.alike("cbind", "head(cbind(fitted(m), 1, e = resid(m)))\nrbind(coef(m), twice = 2 * coef(m))")
    yield Check.alike("names", "variable.names(m)\nvariable.names(m, full = TRUE)\nhead(case.names(m), 9)")
    yield Check.alike("symbols", "summary(m, correlation = TRUE, symbolic.cor = TRUE)")
    groups = " + ".join(map(quoted, scene.some([*scene.factors, "k", "flag"], 2)))
    for name, code in {
        "aggregate": f"aggregate(@y ~ {groups}@, d, mean)",
        "xtabs": f"xtabs(@~ {groups}@, d)\nxtabs(@y ~ {groups}@, d)",
    }.items():
        yield Check(name, code.replace("@", ""), code.replace("@", '"'))
    if "`" not in groups:  # R's dummy.coef stops at a name in backticks.
        yield Check("dummy.coef", f"dummy.coef(lm(y ~ {groups}, d))", f'dummy_coef(lm("y ~ {groups}", d))')
    if scene.n > 15:
        model = f"lm(@y ~ {' + '.join(map(quoted, scene.some(scene.numeric, 2)))} + k@, d)"
        for name, code in {
            "kappa": f"kappa({model})\nkappa({model}, exact = TRUE)",
            "eigen": f"eigen(round(cov2cor(vcov({model})), 6))",  # The signs of vectors turn on the last bits.
            "durbinWatsonTest": f"set.seed(1)\ndurbinWatsonTest({model}, max.lag = 2, reps = 50)",
        }.items():
            r = code.replace("@", "").replace("durbin", "car::durbin")
            yield Check(name, r, Check.alike("", code.replace("@", '"')).py)
