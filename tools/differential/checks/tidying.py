"""broom's tables, and simulated responses."""

import re
from collections.abc import Iterator

from tools.differential.scene import Check, Scene


def _table(name: str, r: str, py: str | None = None) -> Check:
    return Check(name, f"as.data.frame({r})", f"show({py or Check.alike(name, r).py})")


def _rows(name: str, code: str) -> Check:
    """A tibble has no row names, where rlm keeps the data's index; and rlm has no class AsIs."""
    return Check(
        name,
        f"a <- as.data.frame({code})\na[] <- lapply(a, function(x) if (is.factor(x)) x else as.vector(x))\n"
        "print(head(a), row.names = FALSE)",
        f"show(head({Check.alike(name, code).py}), row_names=False)",
    )


def checks(scene: Scene) -> Iterator[Check]:
    interval = f"conf.int = {scene.pick(['TRUE', 'FALSE'])}, conf.level = {scene.pick([0.95, 0.8])}"
    yield _table("tidy", f"tidy({scene.pick(['m', 'm', 'summary(m)', 'coeftest(m)'])}, {interval})")
    yield _table("glance", f"glance({scene.pick(['m', 'm', 'summary(m)', 'aov(m)'])})")
    yield _table("tidy anova", f"tidy({scene.pick(['anova(m)', 'aov(m)', 'drop1(m)', 'anova(m, m)'])})")
    yield _table("tidy TukeyHSD", "tidy(TukeyHSD(aov(y ~ factor(k), d)))", "tidy(TukeyHSD(aov('y ~ factor(k)', d)))")
    test = scene.pick(["t.test(d$y)", "t.test(d$y, d$w)", "var.test(d$k, d$w)", "cor.test(d$y, d$w)"])
    spelled = re.sub(r"d\$(\w)", r"d['\1']", Check.alike("", test).py)
    yield _table("tidy test", f"tidy({test})", f"tidy({spelled})")
    options = scene.pick(["", "", ", se_fit = TRUE", ', interval = "confidence", conf.level = 0.9'])
    if "na.exclude" not in (model := scene.model().r):
        if not any(basis in model for basis in ("poly(", "bs(", "ns(", "scale(")):
            yield _rows("augment", f"augment(m{options})")
    elif "subset" not in model and not scene.weighted:
        yield _rows("augment", "augment(m, d)")
    yield _rows("augment new data", f"augment(m, newdata = nd{options})")
    yield Check.alike("simulate", f"set.seed(1)\nhead(simulate(m, 2{scene.pick(['', ', seed = 7'])}))\nrunif(1)")
