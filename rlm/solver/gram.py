"""The triangular factor from cross products: several times faster than QR, and used only where it is as good.

Cross products square the condition number. So the columns are first shifted to about their means, and the factor is
accepted only if the scaled cross products prove well conditioned. A column that depends on those before it is
accepted only after a pass over the data has measured how little of it remains.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from rlm.solver.strands import Floats, LazyMatrix, Strand

# Bounds the relative error of every result by about 3e-12, which is five digits beyond the seven that R prints.
MAX_INVERSE_NORM = 3e4
# A column with less than this share of its sum of squares left may be aliased.
_SUSPECT = 1e-10
# What remains of such a column must be this far under the tolerance.
_MARGIN = 1e-3
_SHIFT_SAMPLE = 1000
_SAFE_RANGE = 1e-200, 1e200


def gram_factor(matrix: LazyMatrix, weights: Floats | None, tol: float) -> Floats | None:
    """The upper triangle R with R'R = matrix' W matrix, or None where QR has to be used."""
    narrow, _, wide = matrix.split()
    shift = _shift(narrow)
    for i, products in enumerate(_running_products(matrix, weights, shift)):
        # Give up early on data whose first block is far too collinear.
        if i == 0 and not wide and matrix.width < 100 and _checked_cholesky(products, 100 * MAX_INVERSE_NORM) is None:
            return None
    factor = _checked_cholesky(products, MAX_INVERSE_NORM)
    if factor is None:
        return None
    # The first column is the intercept, so adding multiples of it undoes the shift.
    factor[0, matrix.split()[1]] += factor[0, 0] * shift
    return factor if _dependence_is_exact(matrix, weights, factor, tol) else None


def _shift(matrix: LazyMatrix) -> Floats:
    """Roughly the mean of each plain column, or zeros if there is no intercept to absorb them."""
    shift = np.zeros(matrix.width)
    if any(strand.codes is None and not strand.values and strand.columns[0] == 0 for strand in matrix.strands):
        sample = slice(None, None, max(matrix.length // _SHIFT_SAMPLE, 1))
        for strand in matrix.strands:
            if strand.codes is None and strand.values:
                shift[strand.columns[0]] = np.mean(strand.product(sample))
    return shift


def _running_products(matrix: LazyMatrix, weights: Floats | None, shift: Floats) -> Iterator[Floats]:
    """The cross products after each block. Those of wide factors are tabulated by level, and added at the end."""
    narrow, columns, wide = matrix.split()
    pairs = list(itertools.combinations_with_replacement(wide, 2))
    tables = [np.zeros(_levels(a) * (1 if a.codes is b.codes else _levels(b))) for a, b in pairs]
    sums = [np.zeros((narrow.width, _levels(strand))) for strand in wide]
    inner = np.zeros((narrow.width, narrow.width))
    for rows, block in narrow.blocks(least_rows=max(map(len, tables), default=0) // 8):
        block -= shift[:, None]
        root = 1.0 if weights is None else np.sqrt(weights[rows])
        if weights is not None:
            block *= root
        inner += block @ block.T
        codes = {id(strand): np.asarray(strand.codes)[rows].astype(np.intp) for strand in wide}
        scales = {id(strand): strand.product(rows) * root for strand in wide}
        for strand, by_level in zip(wide, sums, strict=True):
            for column, total in zip(block * scales[id(strand)], by_level, strict=True):
                total += np.bincount(codes[id(strand)], column, len(total))
        for (a, b), table in zip(pairs, tables, strict=True):
            cells = codes[id(a)] if a.codes is b.codes else codes[id(a)] * _levels(b) + codes[id(b)]
            both = scales[id(a)] * scales[id(b)]
            table += np.bincount(cells, both if np.ndim(both) else None, len(table))
        yield inner
    products = np.zeros((matrix.width, matrix.width))

    def place(left: np.ndarray, right: np.ndarray, part: Floats) -> None:
        products[np.ix_(left, right)], products[np.ix_(right, left)] = part, part.T

    plain = np.arange(matrix.width)[columns]
    place(plain, plain, inner)
    for strand, by_level in zip(wide, sums, strict=True):
        place(plain, strand.columns, by_level @ _coding(strand))
    for (a, b), table in zip(pairs, tables, strict=True):
        left = _coding(a).T * table if a.codes is b.codes else _coding(a).T @ table.reshape(_levels(a), -1)
        place(a.columns, b.columns, left @ _coding(b))
    yield products


def _coding(strand: Strand) -> Floats:
    return np.asarray(strand.coding)


def _levels(strand: Strand) -> int:
    return len(_coding(strand))


def _checked_cholesky(products: Floats, max_inverse_norm: float) -> Floats | None:
    """The Cholesky factor, with a row of zeros for each column that may be aliased; None if it is not accurate."""
    squares = products.diagonal()
    if not ((squares == 0) | ((squares > _SAFE_RANGE[0]) & (squares < _SAFE_RANGE[1]))).all():
        return None
    norms = np.sqrt(np.where(squares == 0, 1, squares))
    scaled = products / norms / norms[:, None]
    try:
        factor = np.linalg.cholesky(scaled, upper=True)
    except np.linalg.LinAlgError:
        factor = np.zeros_like(scaled)
    if factor.diagonal().min() ** 2 <= _SUSPECT:
        factor[:] = 0
        for j in range(len(scaled)):
            row = scaled[j, j:] - factor[:j, j] @ factor[:j, j:]
            if row[0] > _SUSPECT:
                factor[j, j:] = row / np.sqrt(row[0])
    kept = np.flatnonzero(factor.diagonal())
    if not len(kept) or lapack.dpocon(factor[np.ix_(kept, kept)], 1.0)[0] * max_inverse_norm < 1:
        return None
    return np.asarray(factor * norms, dtype=float)


def _dependence_is_exact(matrix: LazyMatrix, weights: Floats | None, factor: Floats, tol: float) -> bool:
    """Whether the data confirm each column that the factor takes for a combination of earlier ones."""
    kept = factor.diagonal() != 0
    if kept.all():
        return True
    # A response that is fitted this closely needs QR for its residual sum of squares.
    if not kept[-1]:
        return False
    norms = np.linalg.norm(factor, axis=0)[~kept]
    relations = np.zeros((matrix.width, len(norms)))
    relations[~kept] = np.eye(len(norms))
    relations[kept] = -lapack.dtrtrs(factor[np.ix_(kept, kept)], factor[np.ix_(kept, ~kept)])[0]
    # Three fixed random mixtures test all the relations in one pass; a column that underflowed to zero fails it.
    mixtures = np.random.default_rng(0).normal(size=(len(norms), 3)) / np.maximum(norms, 1e-200)[:, None]
    remainders = np.square(matrix.times(relations @ mixtures))
    return bool((remainders.sum() if weights is None else (weights @ remainders).sum()) < (_MARGIN * tol) ** 2)
