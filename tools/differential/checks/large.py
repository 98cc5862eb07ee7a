"""Models large enough for the solver's cross-product path, on both sides of each point where it takes over."""

from collections.abc import Iterator

from tools.differential.scene import Check, Scene

_TERMS = ["a + b + e", "a + b + e + g", "a * g + b", "b + e + I(a - 2 * b) + a + h", "g * h + a", "0 + g + a:h + b"]


def large_model(seed: int, rows: int, spread: float, noise: float, right: str, weighted: bool) -> Check:
    """Both languages draw the data from R's stream. `b` is `a` but for `spread`, and `noise` is the error's size."""
    return Check.alike(
        "large",
        f"set.seed({seed})\n"
        f"a = rnorm({rows}, 50, 5)\nb = a + rnorm({rows}, 0, {spread})\ne = runif({rows})\n"
        f"g = factor(sample(25, {rows}, TRUE))\nh = factor(sample(3, {rows}, TRUE))\n"
        f"u = 3 + a / 7 - b / 11 + e + rnorm({rows}, 0, {noise})\n"
        f'big = lm(formula("u ~ {right}"){", weights = e" * weighted})\n'
        "coef(summary(big))\nanova(big)\nsigma(big)\nhead(residuals(big))\nhead(hatvalues(big))",
    )


def checks(scene: Scene) -> Iterator[Check]:
    if scene.chance(0.1):
        rows = int(10 ** scene.rng.uniform(3, 4.7))
        spread, noise = scene.pick([5, 0.5, 0.25, 0.1, 0.04, 0.02, 1e-3]), scene.pick([1, 1, 0.01, 0.002])
        yield large_model(scene.seed, rows, spread, noise, scene.pick(_TERMS), scene.chance(0.3))
