"""A formula is data: it reaches the caller's variables and own functions, and nothing else."""

import os
import pathlib
from shutil import rmtree  # noqa: F401

import numpy as np
import pandas as pd
import pytest

from rlm import RError, coef, data, lm, predict

cars = data("cars")


def doubled(x):
    x *= 2
    return x


@pytest.mark.parametrize(
    "term",
    [
        "rmtree(target)",
        "os.remove(target)",
        "os$remove",
        "os$environ",
        "I(os)",
        "doubled(os)",
        "doubled(rmtree)",
        "path$name",
        "path[1]",
        "open(target, 'w')",
        "eval('1')",
        "system('true')",
        "read.csv(target)",
        "base::system('true')",
        "np.load(target)",
        "np.save(target, speed)",
        "np.log.reduce(speed)",
        "np.log(speed, speed)",
        "cars$to_csv",
        "cars$`__class__`",
        "cars[['values']]",
        "model$frame",
        "`__builtins__`$open",
        "`__import__`('os')",
        "set.seed(1)",
        "options(digits = 3)",
    ],
)
def test_nothing_else_is_reached(term, tmp_path):
    path, model = pathlib.Path(tmp_path), lm("dist ~ speed", cars)
    target = str(path / "kept")
    os.mkdir(target)
    with pytest.raises(RError):
        lm(f"dist ~ {term}", cars)
    assert os.listdir(path) == ["kept"]
    assert model.nobs == 50


def test_own_function_cannot_change_the_data():
    before = cars.copy()
    slope = coef(lm("dist ~ doubled(speed)", cars)).iloc[1]
    assert slope == pytest.approx(coef(lm("dist ~ speed", cars)).iloc[1] / 2)
    pd.testing.assert_frame_equal(cars, before)


def test_ufunc_is_the_same_as_r_function():
    np.testing.assert_array_equal(coef(lm("dist ~ np.log(speed)", cars)), coef(lm("dist ~ log(speed)", cars)))


def test_data_comes_before_variables_and_env_replaces_them():
    speed, k = np.zeros(50), 2  # noqa: F841
    assert len(coef(lm("dist ~ poly(speed, k)", cars))) == 3
    assert len(coef(lm("dist ~ poly(speed, k)", cars, env={"k": 3}))) == 4
    for formula in ("dist ~ poly(speed, k)", "dist ~ doubled(speed)"):
        with pytest.raises(RError, match=r"not found|could not find"):
            lm(formula, cars, env={})


def test_prediction_keeps_the_constants_of_the_fit():
    knots = [10.0, 18.0]
    model = lm("dist ~ ns(speed, knots = knots) + I(speed > mean(cars$speed))", cars)
    before = predict(model, {"speed": [12, 20]})
    knots[0] = 5.0
    np.testing.assert_array_equal(predict(model, {"speed": [12, 20]}), before)


def test_prediction_never_takes_a_column_from_the_caller():
    x, y = cars["speed"], cars["dist"]  # noqa: F841
    for formula in ("y ~ x", "cars$dist ~ cars$speed"):
        with pytest.raises(RError, match="not found: the new data needs a column"):
            predict(lm(formula), {"other": np.arange(50.0)})
