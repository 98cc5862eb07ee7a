import os

import pytest

import rlm

os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(autouse=True)
def default_options():
    saved = rlm.options()
    yield
    rlm.options(**saved)
