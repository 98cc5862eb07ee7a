"""The jobs that are timed: their data, and how much faster than the fastest peer rlm has to be."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Job:
    """`task` names a function of each contender. `absorbed` is the formula for peers that can absorb factors."""

    name: str
    size: str
    task: str
    make: Callable[[np.random.Generator], pd.DataFrame]
    target: float
    formula: str = ""
    absorbed: str = ""

    def formula_for(self, data: pd.DataFrame) -> str:
        return self.formula or "y ~ " + " + ".join(name for name in data.columns if name != "y")


def numeric(rows: int, width: int, correlation: float = 0.0, idle: int = 0) -> Callable[..., pd.DataFrame]:
    """Predictors with means away from zero. The last `idle` of them have no effect."""

    def make(rng: np.random.Generator) -> pd.DataFrame:
        shared = np.sqrt(correlation) * rng.normal(size=rows)
        columns = {f"x{j + 1}": j + shared + np.sqrt(1 - correlation) * rng.normal(size=rows) for j in range(width)}
        signal = sum(rng.uniform(0.2, 1) * column for column in list(columns.values())[: width - idle])
        return pd.DataFrame({"y": 1 + signal + rng.normal(0, 2, rows), **columns})

    return make


def grouped(rows: int, text: bool = False, correlation: float = 0.0, **levels: int) -> Callable[..., pd.DataFrame]:
    """Two numbers, x and z, and a factor for each keyword."""

    def make(rng: np.random.Generator) -> pd.DataFrame:
        data = numeric(rows, 2, correlation)(rng).rename(columns={"x1": "x", "x2": "z"})
        for name, count in levels.items():
            codes = rng.integers(count, size=rows)
            data[name] = pd.Categorical.from_codes(codes, pd.Index([f"{name}{k:03}" for k in range(count)]))
            data[name] = data[name].astype(str) if text else data[name]
            data["y"] += rng.normal(size=count)[codes]
        return data

    return make


def with_gaps(make: Callable[..., pd.DataFrame]) -> Callable[..., pd.DataFrame]:
    return lambda rng: (data := make(rng)).mask(rng.random(data.shape) < 0.01)


def by_rows(make: Callable[..., pd.DataFrame]) -> Callable[..., pd.DataFrame]:
    """The frame as a view of one array that is stored row by row, as pandas 2 makes it from NumPy."""
    return lambda rng: pd.DataFrame(np.ascontiguousarray(data := make(rng)), columns=data.columns, copy=False)


def with_weights(make: Callable[..., pd.DataFrame]) -> Callable[..., pd.DataFrame]:
    return lambda rng: (data := make(rng)).assign(w=rng.uniform(0.5, 2, len(data)))


_FACTORS = "y ~ z + g + x * h", "y ~ z + x + x:h | g + h"
_ADDITIVE = "y ~ z + x + g + h", "y ~ z + x | g + h"
_COLLINEAR = grouped(200_000, correlation=0.999999, g=90, h=12)
_EIGHT = "y ~ " + " + ".join(f"x{j}" for j in range(1, 9))

JOBS = [
    Job("lm and the printed summary", "200 x 3", "summary", numeric(200, 3), 2),
    Job("lm and coef", "150 rows, `y ~ x * g + z`", "coef", grouped(150, g=3), 2, "y ~ x * g + z"),
    Job("lm and the printed summary", "1,500,000 x 17", "summary", numeric(1_500_000, 17), 4),
    Job("the same, correlated at 0.999999", "1,000,000 x 12", "summary", numeric(1_000_000, 12, 0.999999), 3),
    Job("the same, factors of 90 and 12 levels", "200,000 rows", "summary", grouped(200_000, g=90, h=12), 5, *_FACTORS),
    Job("the same, wide", "20,000 x 400", "summary", numeric(20_000, 400), 4),
    Job("lm, rstudent and Cook's distance", "500,000 x 9", "influence", numeric(500_000, 9), 3),
    Job("prediction intervals", "500,000 x 9", "intervals", numeric(500_000, 9), 3),
    Job("lm and a backward step", "3,000 x 26", "step", numeric(3_000, 26, idle=13), 20),
    Job("lm and coef, text factor", "150 rows", "coef", grouped(150, text=True, g=3), 2, "y ~ x * g + z"),
    Job("summary", "5,000 x 8", "summary", numeric(5_000, 8), 2),
    Job("summary, text factors", "300,000 rows", "summary", grouped(300_000, text=True, g=40, h=5), 2, *_FACTORS),
    Job("summary, factors and collinear numbers", "200,000 rows", "summary", _COLLINEAR, 2, *_ADDITIVE),
    Job("summary, 1% NA", "600,000 x 8", "summary", with_gaps(numeric(600_000, 8)), 2),
    Job("summary, weights", "600,000 x 8", "summary", with_weights(numeric(600_000, 8)), 2, _EIGHT),
    Job("summary, stored row by row", "800,000 x 20", "summary", by_rows(numeric(800_000, 20)), 2),
]
