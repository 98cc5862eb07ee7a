"""Hypothesis tests, and the autocorrelations of a series."""

from rlm.stats.autocorrelation import Box_test
from rlm.stats.correlation import cor_test
from rlm.stats.counts import chisq_test
from rlm.stats.kolmogorov import ks_test
from rlm.stats.kruskal import kruskal_test
from rlm.stats.means import oneway_test, t_test
from rlm.stats.multiple import p_adjust, pairwise_t_test
from rlm.stats.normality import shapiro_test
from rlm.stats.series import runs, zlag
from rlm.stats.variances import bartlett_test, leveneTest, var_test
from rlm.stats.wilcoxon import wilcox_test

__all__ = [
    "Box_test",
    "bartlett_test",
    "chisq_test",
    "cor_test",
    "kruskal_test",
    "ks_test",
    "leveneTest",
    "oneway_test",
    "p_adjust",
    "pairwise_t_test",
    "runs",
    "shapiro_test",
    "t_test",
    "var_test",
    "wilcox_test",
    "zlag",
]
