"""Random draws, and the density, distribution and quantile functions, at random arguments."""

import re
from collections.abc import Iterator

from tools.differential.scene import Check, Scene


def spelled(name: str, r: str) -> Check:
    """`Check.alike`, for code that also has `c(...)` vectors, `rlm.df` or `rlm.dt`."""
    py = re.sub(r"\bc\(([^()]*)\)", r"[\1]", Check.alike(name, r).py)
    return Check(name, r, re.sub(r"\b(df|dt)\(", r"rlm.\1(", py))


def _between(scene: Scene, low: float, high: float) -> float:
    """A number of three digits, spread evenly on the log scale."""
    return float(f"{low * (high / low) ** scene.rng.random():.3g}")


def _parameters(scene: Scene) -> dict[str, str]:
    def size() -> float:
        return scene.pick([_between(scene, 0.5, 30), round(_between(scene, 1, 3000))])

    return {
        "norm": f"{scene.pick([0, -3, 100])}, {_between(scene, 0.01, 50)}",
        "lnorm": f"{scene.pick([0, -3, 2])}, {_between(scene, 0.1, 3)}",
        "unif": f"{scene.pick([0, -3])}, {_between(scene, 0.1, 50)}",
        "exp": f"{_between(scene, 0.01, 50)}",
        "gamma": f"{_between(scene, 0.1, 200)}, {scene.pick(['rate', 'scale'])} = {_between(scene, 0.1, 10)}",
        "chisq": f"{size()}",
        "t": f"{size() + 1}",
        "f": f"{size()}, {size()}",
        "binom": f"{round(_between(scene, 1, 5000))}, {scene.rng.uniform(0.01, 0.99):.6f}",
        "pois": f"{_between(scene, 0.1, 2000)}",
        "beta": f"{size()}, {size()}",
    }


def _draws(scene: Scene) -> Iterator[tuple[str, str]]:
    for family, parameters in _parameters(scene).items():
        if family != "beta":
            yield f"r{family}", f"tail(r{family}({scene.pick([3, 40, 2000])}, {parameters}))"
    yield "recycled draws", "rpois(9, c(0.5, 40, 12))\nrbinom(9, c(5, 400), c(0.2, 0.5, 0.9))\nrgamma(4, c(0.3, 9))"
    yield "noncentral draws", "rchisq(3, 4, ncp = 2.5)\nrt(3, 7, ncp = -1)\nrf(3, 2, 9, ncp = 30)"
    n, replace = round(_between(scene, 2, 3e5)), scene.pick(["TRUE", "FALSE"])
    yield "sample", f"tail(sample({n}, {n * scene.rng.random():.1f} + 1 / 3, replace = {replace}))"
    yield "sample of many", f"tail(sample({_between(scene, 1e6, 1e15)}, 500))"
    n = round(_between(scene, 4, 600))
    weights = scene.pick([f"runif({n})", f"rpois({n}, 2) + 1"])
    yield "weighted sample", f"tail(sample({n}, {n // 2}, replace = {replace}, prob = {weights}))"


def _functions(scene: Scene) -> Iterator[tuple[str, str]]:
    tail = f"lower.tail = {scene.pick(['TRUE', 'FALSE'])}"
    logged = scene.pick(["FALSE", "FALSE", "TRUE"])
    for family, parameters in _parameters(scene).items():
        p = f"c({_between(scene, 1e-6, 0.1)}, {scene.rng.uniform(0.1, 0.9):.3f}, {scene.pick([0.95, 0.975, 0.999])})"
        x = f"q{family}({p}, {parameters})"
        yield f"q{family}", f"q{family}({p}, {parameters}, {tail})\nq{family}(-2.5, {parameters}, log.p = TRUE)"
        yield f"d{family}", f"d{family}({x}, {parameters}, log = {logged})"
        yield f"p{family}", f"p{family}({x} * {_between(scene, 0.3, 4)}, {parameters}, {tail}, log.p = {logged})"
    df, ncp, p = round(_between(scene, 3, 200)), _between(scene, 0.1, 6), f"{scene.rng.uniform(0.05, 0.95):.3f}"
    for family, parameters in {"t": f"{df}", "chisq": f"{df}", "f": f"3, {df}", "beta": f"2, {df}"}.items():
        x = f"q{family}({p}, {parameters}, ncp = {ncp})"
        calls = f"d{family}({x}, {parameters}, ncp = {ncp})\np{family}({x} * 1.1, {parameters}, ncp = {ncp}, {tail})"
        yield f"noncentral {family}", f"{x}\n{calls}"
    means = round(_between(scene, 2, 20))
    yield "tukey", f"qtukey({p}, {means}, {df})\nptukey({_between(scene, 1.5, 6)}, {means}, {df}, {tail})"


def checks(scene: Scene) -> Iterator[Check]:
    for name, code in scene.some(list(_draws(scene)), 6):
        yield spelled(name, f"set.seed({scene.seed})\n{code}\nrunif(1)")
    for name, code in scene.some(list(_functions(scene)), 12):
        yield spelled(name, code)
