"""What the comparison with a live R may, and may not, put down to rounding."""

import pytest

from tools.cases import Outcome
from tools.differential.noise import unexplained


@pytest.mark.parametrize(
    ("in_r", "in_rlm", "rerun", "is_noise"),
    [
        ("a 1.25 2e-17", "a 1.25 -1e-16", "a 1.25 9e-17", True),
        ("1.250000e+00 2e-17", "1.25 0", "1.250000e+00 9e-17", True),
        ("0.6945", "0.6944", "0.6946", True),
        ("NaN 3", "Inf 3", "Inf 3", True),
        ("6.661981e-320", "6.660993e-320", "6.661981e-320", True),
        ("0.6945", "0.6944", "0.6945", False),
        ("a 1.25 2e-17", "a 1.26 2e-17", "a 1.25 9e-17", False),
        ("a 1.25 2e-17", "b 1.25 0", "a 1.25 9e-17", False),
        ("a 1.25 2e-17", "a 1.25 0.001", "a 1.25 9e-17", False),
        ("0 2e-17", "0.3 2e-17", "0 9e-17", False),
        ("1.25 2e-17", "1.25 0\nmore", "1.25 9e-17", False),
        ("1.25  3", "1.25 3", "1.25  3", False),
    ],
)
def test_only_what_r_does_not_reproduce_is_noise(in_r, in_rlm, rerun, is_noise):
    assert (not unexplained(Outcome(in_r), Outcome(in_rlm), [Outcome(rerun)])) == is_noise


def test_a_rerun_that_fails_excuses_no_number():
    assert unexplained(Outcome("1.25"), Outcome("1.26"), [Outcome(error="singular")])


def test_a_warning_is_noise_only_if_it_comes_and_goes():
    warned = Outcome("1", ["essentially perfect fit"])
    assert unexplained(warned, Outcome("1"), [warned])
    assert not unexplained(warned, Outcome("1"), [warned, Outcome("1")])


def test_an_error_is_noise_only_if_r_at_times_ends_as_rlm_does():
    stopped, other = Outcome(error="rank 3 of 4"), Outcome(error="aliased")
    assert unexplained(stopped, Outcome("1"), [stopped, other])
    assert not unexplained(stopped, Outcome("1"), [stopped, Outcome("1")])
    assert unexplained(stopped, Outcome("2"), [stopped, Outcome("1")])
