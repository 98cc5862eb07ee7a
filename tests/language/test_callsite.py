"""`Call:` shows the user's own expressions wherever the call is written."""

import subprocess
import sys
from functools import partial

import rlm
from rlm import data, lm
from rlm import lm as fit_line

cars = data("cars")


def test_in_a_function_over_several_lines():
    größe = cars
    model = rlm.lm(
        "dist ~ speed",  # a comment
        data=größe,
    )
    assert str(model["call"]) == "lm(formula = dist ~ speed, data = größe)"


def test_under_another_name_and_twice_in_a_line():
    first, second = cars.head(9), cars.tail(9)
    calls = [str(model["call"]) for model in (fit_line("dist ~ speed", first), fit_line("dist ~ speed", second))]
    assert calls == ["lm(formula = dist ~ speed, data = first)", "lm(formula = dist ~ speed, data = second)"]


def test_a_call_that_is_not_written_out_names_the_variable():
    arguments = ("dist ~ speed", cars)
    models = [lm(*arguments), partial(lm, "dist ~ speed")(cars), *map(lm, ["dist ~ speed"], [cars])]
    assert {str(model["call"]) for model in models} == {"lm(formula = dist ~ speed, data = cars)"}


def test_without_source():
    script = "from rlm import *; train = data('cars'); print(lm('dist ~ speed', train, singular_ok=False)['call'])"
    printed = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True, check=True).stdout
    assert printed == "lm(formula = dist ~ speed, data = train, singular.ok = FALSE)\n"
