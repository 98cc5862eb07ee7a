"""The tests of a model's assumptions against their definitions."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special

import rlm
from rlm import lm


@pytest.mark.parametrize("seed", range(6))
def test_exact_durbin_watson_agrees_with_imhofs_integral(sample_frame, seed):
    m = lm("y ~ x + g", sample_frame(20 + seed, seed))
    test = rlm.dwtest(m)
    null_space = np.linalg.svd(rlm.model_matrix(m))[0][:, 4:]
    gaps = np.linalg.svd(np.diff(null_space, axis=0))[1] ** 2 - test.statistic

    def integrand(u):
        return np.sin(np.arctan(gaps * u).sum() / 2) / (u * np.prod(1 + (gaps * u) ** 2) ** 0.25)

    assert_allclose(test.p_value, 0.5 - integrate.quad(integrand, 0, np.inf)[0] / np.pi, rtol=1e-6)


def test_approximate_durbin_watson_across_blocks(sample_frame):
    n = 70_000
    m = lm("y ~ x + g + I(2 * x)", sample_frame(n))
    steps = np.diff(np.linalg.qr(rlm.model_matrix(m).iloc[:, :4])[0], axis=0)
    bends, products = np.diff(steps, axis=0, prepend=0, append=0), steps.T @ steps
    mean = (2 * (n - 1) - products.trace()) / (n - 4)
    square = (6 * n - 8 - 2 * np.square(bends).sum() + np.square(products).sum()) / (n - 4)
    test = rlm.dwtest(m)
    assert_allclose(test.p_value, special.ndtr((test.statistic - mean) / np.sqrt(2 * (square - mean**2) / (n - 2))))


def test_auxiliary_regressions(sample_frame):
    d = sample_frame(80)
    m = lm("y ~ x + z + g", d)
    d["e"], d["before"], d["f"] = m.residuals(), m.residuals().shift(fill_value=0), m.fitted()
    assert_allclose(rlm.bptest(m).statistic, 80 * lm("I(e^2) ~ x + z + g", d).summary().r_squared)
    assert_allclose(rlm.bgtest(m).statistic, 80 * lm("e ~ x + z + g + before", d).summary().r_squared)
    assert_allclose(rlm.resettest(m).statistic, rlm.anova(m, rlm.update(m, ". ~ . + poly(f, 3)"))["F"].iloc[1])
    assert_allclose(rlm.vif(m).loc["x", "GVIF"], 1 / (1 - lm("x ~ z + g", d).summary().r_squared))
    assert_allclose(rlm.ncvTest(m, "~ z").ChiSquare, rlm.bptest(m, "~ z", False, d).statistic)


def test_other_variables_line_up_with_a_subset_that_has_gaps(sample_frame):
    d = sample_frame(50)
    d.loc[[4, 11], "y"] = np.nan
    m, used = lm("y ~ x", d, subset="w > 0.8"), d[d["w"] > 0.8].dropna().reset_index(drop=True)
    direct = lm("y ~ x", used)
    assert_allclose(rlm.ncvTest(m, "~ z").p, rlm.ncvTest(direct, "~ z").p)
    assert_allclose(rlm.bptest(m, "~ z", data=d).p_value, rlm.bptest(direct, "~ z", data=used).p_value)
    assert_allclose(rlm.dwtest(m, "~ z", data=d).p_value, rlm.dwtest(lm("y ~ x", used.sort_values("z"))).p_value)
    assert_allclose(rlm.lrtest(lm("x ~ y", d, subset="w > 0.8"))["Chisq"], rlm.lrtest(direct)["Chisq"])


def test_equally_many_gaps_in_other_rows_do_not_line_up_by_position(sample_frame):
    d = sample_frame(20)
    d.loc[2, "y"] = d.loc[15, "z"] = np.nan
    m = lm("y ~ x", d)
    d["u"] = m.residuals() ** 2 / (m.residuals() ** 2).mean()
    assert_allclose(rlm.ncvTest(m, "~ z").ChiSquare, rlm.anova(lm("u ~ z", d)).loc["z", "Sum Sq"] / 2)
    with pytest.raises(rlm.RError, match="incompatible dimensions"):
        rlm.bptest(m, "~ z", data=d)


@pytest.mark.parametrize("name", ["rstudent", "dwtest", "bptest", "bgtest", "vcovHC", "outlierTest"])
def test_the_model_matrix_is_never_held_whole(name):
    rng = np.random.default_rng(1)
    m = lm("y ~ factor(g)", {"y": rng.normal(size=100_000), "g": np.arange(100_000) % 40})
    tracemalloc.start()
    getattr(rlm, name)(m)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000 * 40 * 8 / 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: rlm.dwtest(m, order_by=[1, 2]), "2 values for the 15 rows"),
        (lambda m: rlm.dwtest("y ~ 1", exact=True, data={"y": np.arange(6000.0)}), "use exact=False"),
        (lambda m: rlm.bgtest(m, 14), "too few rows"),
        (lambda m: rlm.resettest(m, 0.5), "not finite"),
        (lambda m: rlm.bptest(m, "~ u", data={"u": [1.0, 2.0]}), "no value for 13"),
        (lambda m: rlm.waldtest(m, 0), "count from 1"),
    ],
)
def test_bad_input(sample_frame, call, message):
    with pytest.raises(rlm.RError, match=message):
        call(lm("y ~ x", sample_frame(15)))
