"""NIST's certified coefficients: rlm gets as many digits right as R does, give or take one."""

import json

import pytest

from tools.nist import R_DIGITS, Problem

IN_R = json.loads(R_DIGITS.read_text(encoding="ascii"))


def test_all_eleven_problems_are_recorded():
    assert len(IN_R) == 11


@pytest.mark.parametrize("name", IN_R)
def test_correct_digits(name):
    assert Problem.read(name).digits_in_rlm() >= IN_R[name] - 1
