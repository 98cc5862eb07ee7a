import numpy as np

from rlm import crossprod


def test_a_product_without_names_prints_as_r_and_computes_as_an_array():
    product = crossprod([1, 2, 3])
    assert repr(product) == str(np.sqrt(product * product)) == "     [,1]\n[1,]   14"
    assert float(product) == product.sum() == 14
    assert type(product.sum()) is np.float64
