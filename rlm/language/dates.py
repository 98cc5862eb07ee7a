"""The parts of a date that a formula makes factors of, in English whatever the locale."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rlm.errors import RError
from rlm.vectors.coerce import as_string, as_vector, text_of
from rlm.vectors.values import Text, class_of

_NUMERIC_CODES = "YymdjHMSuwUWV%"
_NAMES: dict[str, Callable[[Any], str]] = {
    "%B": lambda time: time.month_name(),
    "%b": lambda time: time.month_name()[:3],
    "%A": lambda time: time.day_name(),
    "%a": lambda time: time.day_name()[:3],
}


def _each_time(x: Any, function: str, text: Callable[[Any], str]) -> Text:
    if (kind := class_of(vector := as_vector(x))) not in ("Date", "POSIXct"):
        raise RError(f"no applicable method for '{function}' applied to an object of class \"{kind}\": use as.Date()")
    codes, times = pd.factorize(pd.DatetimeIndex(np.asarray(vector)))
    return text_of([*map(text, times), None])[codes]


def _part(time: Any, code: str) -> str:
    if code not in _NAMES and code[1] not in _NUMERIC_CODES:
        raise RError(f"invalid 'format' argument: {code} is not one of % and a letter in BbAa{_NUMERIC_CODES}")
    return _NAMES[code](time) if code in _NAMES else str(time.strftime(code))


def format_times(x: Any, format: Any) -> Text:
    pattern = as_string(format, "format")
    return _each_time(x, "format", lambda time: re.sub("%.", lambda code: _part(time, code[0]), pattern))


def months(x: Any, abbreviate: bool = False) -> Text:
    return _each_time(x, "months", _NAMES["%b" if abbreviate else "%B"])


def weekdays(x: Any, abbreviate: bool = False) -> Text:
    return _each_time(x, "weekdays", _NAMES["%a" if abbreviate else "%A"])


def quarters(x: Any) -> Text:
    return _each_time(x, "quarters", lambda time: f"Q{time.quarter}")
