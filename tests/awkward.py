"""Arguments that a function may not expect: odd data, degenerate models, and other functions' results."""

import functools
import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

import rlm


def gives_text(*args, **kwargs):
    return "text"


def awkward_data():
    x = np.array([3.0, 1, 4, 1.5, 5, 9, 2, 6])
    frame = pd.DataFrame({"y": x[::-1] ** 2, "x": x, "g": list("abababab")})
    numeric = frame[["y", "x"]]
    dates = pd.date_range("2020-01-01", periods=8)
    return {
        "None": None,
        "True": True,
        "0": 0,
        "-1": -1,
        "2.5": 2.5,
        "NaN": np.nan,
        "pd.NA": pd.NA,
        "Inf": np.inf,
        "1e300": 1e300,
        "1e-300": 1e-300,
        "10**12": 10**12,
        "text": "text",
        "empty text": "",
        "formula": "y ~ x",
        "one-sided formula": "~ g",
        "function": gives_text,
        "object": object(),
        "empty list": [],
        "empty dict": {},
        "empty array": np.array([]),
        "one value": [1.0],
        "two values": [2, 1],
        "vector": x,
        "constant": np.ones(8),
        "all NA": np.full(8, np.nan),
        "some NA": [1, None, 3, 4, None, 6, 7, 9],
        "infinite": np.append(x[:6], [np.inf, -np.inf]),
        "huge": x * 1e300,
        "tiny": x * 1e-300,
        "logicals": x > 3,
        "strings": ["a", "b", None, "a", "é", "b", "a", "b"],
        "ragged": [[1, 2], [3]],
        "dict": {"a": 1, "b": 2},
        "factor": pd.Categorical(frame["g"], categories=["a", "b", "unused"]),
        "dates": pd.Series(dates),
        "Series": frame["x"],
        "nullable Series": pd.Series([1, 2, None, 4, 5, 6, 7, 9], dtype="Int64"),
        "Series, duplicate index": pd.Series(x, index=list("aabbccdd")),
        "Series, two-level index": pd.Series(x, index=pd.MultiIndex.from_arrays([frame["g"], frame["g"]])),
        "matrix": numeric.to_numpy(),
        "empty matrix": np.empty((0, 2)),
        "three dimensions": x.reshape(2, 2, 2),
        "frame": frame,
        "no columns": pd.DataFrame(),
        "no rows": frame[:0],
        "one row": numeric[:1],
        "duplicate names": numeric.set_axis(["x", "x"], axis=1),
        "numbers for names": numeric.set_axis([0, 1.5], axis=1),
        "two-level names": numeric.set_axis(pd.MultiIndex.from_tuples([("a", 1), ("a", 2)]), axis=1),
        "duplicate index": frame.set_axis([7] * 8),
        "two-level index": numeric.set_index([frame["g"], dates]),
        "NA column": numeric.assign(x=np.nan),
        "huge frame": numeric * [1e300, 1e-300],
        "polars frame": pl.DataFrame(frame.to_dict("list")),
        "polars column": pl.Series([1.0, None, 3, 4, 8, 6, 7, 9]),
        "Arrow table": pa.table(frame.to_dict("list")),
        "Arrow column": pa.chunked_array([x]),
        "table": rlm.table(frame["g"], x > 3),
    }


def awkward_models():
    frame = awkward_data()["frame"].assign(z=[2.0, 7, 1, 8, 2, 8, 1, 9])
    gaps = frame.assign(x=frame["x"].mask(frame.index == 2))
    ordinary = rlm.lm("y ~ x + g", frame)
    return {
        "model": ordinary,
        "no coefficients": rlm.lm("y ~ 0", frame),
        "only an intercept": rlm.lm("y ~ 1", frame),
        "only an offset": rlm.lm("y ~ 0 + offset(x)", frame),
        "rank zero": rlm.lm("y ~ 0 + I(0 * x)", frame),
        "saturated": rlm.lm("y ~ x + g", frame[:3]),
        "one residual df": rlm.lm("y ~ x + g", frame[:4]),
        "fit to one row": rlm.lm("y ~ x", frame[:1]),
        "perfect fit": rlm.lm("I(0 * y) ~ x + g", frame),
        "aliased": rlm.lm("y ~ x + I(2 * x) + g", frame),
        "zero weights": rlm.lm("y ~ x + g", frame, weights=[0, 1, 2, 0, 1, 2, 3, 1]),
        "several responses": rlm.lm("cbind(y, z) ~ x + g", frame),
        "na_exclude": rlm.lm("y ~ x + g", gaps, weights="z", na_action=rlm.na_exclude),
        "fit to huge values": rlm.lm("I(y * 1e300) ~ x + g", frame),
        "fit to tiny values": rlm.lm("I(y * 1e-300) ~ I(x * 1e-300) + g", frame),
        "fit to a duplicate index": rlm.lm("y ~ x + g", frame.set_axis([7] * 8)),
        "fit to a two-level index": rlm.lm("y ~ x + g", frame.set_index(["g", "z"], drop=False)),
        "fit to polars": rlm.lm("y ~ x + g", pl.DataFrame(frame.to_dict("list"))),
        "unpickled": pickle.loads(pickle.dumps(ordinary)),
        "aov": rlm.aov("y ~ g", frame),
    }


def results():
    frame = awkward_data()["frame"]
    model, groups = rlm.lm("y ~ x + g", frame), rlm.aov("y ~ g", frame)
    of_model = [rlm.summary, rlm.anova, rlm.coeftest, rlm.influence_measures, rlm.bgtest, rlm.alias, rlm.logLik]
    return {f"result of {function.__name__}": function(model) for function in of_model} | {
        "result of TukeyHSD": rlm.TukeyHSD(groups),
        "summary of aov": rlm.summary(groups),
        "summary of a frame": rlm.summary(frame),
        "result of regsubsets": rlm.regsubsets("y ~ x + g", frame),
        "part of an anova table": rlm.anova(model).iloc[:0, :2],
        "part of a coeftest table": rlm.coeftest(model).iloc[:1, :2],
    }


@functools.cache
def awkward_values():
    with warnings.catch_warnings(action="ignore", category=rlm.RWarning):
        return awkward_data() | awkward_models() | results()
