"""aov, Tukey's intervals, tests of types II and III, and linear hypotheses."""

from collections.abc import Iterator

from tools.differential.scene import Check, Scene


def checks(scene: Scene) -> Iterator[Check]:
    yield _as_aov(scene.model())
    yield Check.alike("aov summary", f"summary(a, intercept = {scene.pick(['FALSE', 'FALSE', 'TRUE'])})")
    yield Check.alike("aov of a model", "aov(m)")
    yield _tukey(scene)
    robust = scene.pick(["", "", "", ", white.adjust = TRUE", ', white.adjust = "hc1"', ", vcov. = vcov(u) * 2"])
    singular = scene.pick(["", ", singular.ok = TRUE"])
    test = Check.alike("Anova", f"Anova(u, type = {scene.pick([2, 2, 3])}{robust}{singular})")
    if "`" in scene.formula:
        # With aliased columns, car cannot find a variable whose name needs backticks.
        test = Check(test.name, f"if (!anyNA(coef(u))) {test.r}", f"None if coef(u).hasnans else {test.py}")
    yield _on_rescaled(test)
    options = f'test = "{scene.pick(["F", "F", "Chisq"])}"{robust}{singular}'
    first, second = scene.pick([1, 1, -1, 2, 0.25, -3.5]), scene.pick(["=", "+", "- 2 *", "= 1.5 +"])
    yield _on_rescaled(
        Check(
            "linearHypothesis",
            "b <- names(which(!is.na(coef(u))))\n"
            f'h <- c(paste("{first} *", b[length(b)], "{second}", b[1]), b[-c(1, length(b))][seq_len(length(b) > 2)])\n'
            f"if (length(b) > 1) linearHypothesis(u, h, {options})",
            "b = list(coef(u).dropna().index)\n"
            f"h = [f'{first} * {{b[-1]}} {second} {{b[0]}}', *b[1:-1][:1]]\n"
            f"linearHypothesis(u, h, {Check.alike('', options).py}) if len(b) > 1 else None",
        )
    )
    yield _on_rescaled(
        Check(
            "hypothesis matrix",
            f"linearHypothesis(u, {first} * diag(u$rank)[u$rank, ], -2, {options})",
            f"linearHypothesis(u, {first} * np.eye(u['rank'])[-1], -2, {Check.alike('', options).py})",
        )
    )


def _on_rescaled(check: Check) -> Check:
    """car refuses covariances of very unequal scales, and fails under na.exclude. So `u` is a refit without either."""
    r = "e <- d\ne[] <- lapply(d, function(x) if (is.double(x)) c(scale(x)) else x)\ne$w <- d$w"
    py = "e = d.assign(**{name: (x - x.mean()) / x.std() for name, x in d.select_dtypes(float).items()}).assign(w=d.w)"
    refit = Check.alike("", "u = update(m, data = e, na.action = na.omit)")
    return Check(check.name, f"{r}\n{refit.r}\n{check.r}", f"{py}\n{refit.py}\n{check.py}")


def _as_aov(model: Check) -> Check:
    r, py = (
        code.splitlines()[-1].replace("lm(", "aov(", 1).replace("m", "a", 1) + "\na" for code in (model.r, model.py)
    )
    return Check("aov", r, py)


def _tukey(scene: Scene) -> Check:
    # R cannot find a factor whose name needs backticks.
    first, second = scene.some([*(name for name in scene.factors if " " not in name), "factor(k)"], 2)
    shape = scene.pick(["{0}", "{0} + {1}", "{0} * {1}", "{0} + {1} - 1", "{0} + w"] if scene.n > 30 else ["{0}"])
    formula = "y ~ " + shape.format(first, second)
    r, py = (", weights = w", ", weights = 'w'") if scene.weighted else ("", "")
    which = f'"{first}", ' if shape.endswith("w") or scene.chance(0.2) else ""
    options = f"{which}ordered = {scene.pick(['TRUE', 'FALSE'])}, conf.level = {scene.pick([0.95, 0.9, 0.995])}"
    return Check(
        "TukeyHSD",
        f"TukeyHSD(aov({formula}, data = d{r}), {options})",
        f"TukeyHSD(aov({formula!r}, data = d{py}), {Check.alike('', options).py})",
    )
