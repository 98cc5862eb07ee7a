"""The fit and what is first read off it."""

from collections.abc import Iterator

from tools.differential.scene import Check, Scene


def checks(scene: Scene) -> Iterator[Check]:
    interval = scene.pick(["none", "confidence", "prediction"])
    level = scene.pick([0.95, 0.9, 0.99])
    residual_type = scene.pick(["working", "pearson", "deviance", "partial"])
    for name, code in {
        "print": "m",
        "summary": "summary(m)",
        "anova": "anova(m)",
        "confint": f"confint(m, level = {level})",
        "predict": f'predict(m, nd, interval = "{interval}", level = {level})',
        "residuals": "residuals(m)",
    }.items():
        yield Check.alike(name, code)
    extras = {
        "coefficients": "coef(summary(m))",
        "vcov": "vcov(m)",
        "fitted": "head(fitted(m))",
        "logLik": "logLik(m)\nAIC(m)\nBIC(m)",
        "sigma": "sigma(m)\ndeviance(m)\nnobs(m)\ndf.residual(m)",
        "se.fit": "predict(m, nd, se.fit = TRUE)",
        "current": 'head(predict(m, interval = "confidence"))',
        "terms": 'predict(m, nd, type = "terms")',
        "residual types": f'head(residuals(m, type = "{residual_type}"))',
        "model.matrix": "head(model.matrix(m), 3)",
        "correlation": "summary(m, correlation = TRUE)",
    }
    for name in scene.some(list(extras), 4):
        yield Check.alike(name, extras[name])
    change = f". ~ . - {scene.pick(scene.terms)}" if scene.chance(0.5) else ". ~ . + w"
    yield Check(
        "update", f"m2 <- update(m, {change})\nm2\nanova(m2, m)", f"m2 = update(m, {change!r})\nm2\nanova(m2, m)"
    )
