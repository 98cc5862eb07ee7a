"""Positions, from 0, drawn with unequal probabilities (Ripley 1987, Stochastic Simulation, section 3.3)."""

import numpy as np

from rlm.probability.indices import with_a_uniform_each
from rlm.probability.stream import Stream


def with_replacement(stream: Stream, prob: np.ndarray, size: int) -> np.ndarray:
    if len(prob) > 200 and np.count_nonzero(len(prob) * prob > 0.1) > 200:
        return _by_alias(stream, prob, size)
    order = _most_likely_first(prob)
    return order[prob[order].cumsum()[:-1].searchsorted(stream.take(size))]


def without_replacement(stream: Stream, prob: np.ndarray, size: int) -> np.ndarray:
    order = _most_likely_first(prob)
    left, mass = prob[order], 1.0
    picks = []
    for uniform in stream.take(size).tolist():
        pick = int(left.cumsum().searchsorted(mass * uniform))
        if pick == len(left):
            pick = int(left.nonzero()[0][-1])
        picks.append(pick)
        mass -= left[pick]
        left[pick] = 0
    return order[picks]


def _most_likely_first(prob: np.ndarray) -> np.ndarray:
    order = np.argsort(-prob)
    ordered = prob[order]
    return np.array(_heapsort(prob.tolist())) if (ordered[1:] == ordered[:-1]).any() else order


def _heapsort(keys: list[float]) -> list[int]:
    """The decreasing order that heapsort gives, which is how R orders equal probabilities."""
    heap = list(range(len(keys)))

    def sink(item: int, parent: int, end: int) -> None:
        key = keys[item]
        while (child := 2 * parent + 1) < end:
            if child + 1 < end and keys[heap[child]] > keys[heap[child + 1]]:
                child += 1
            if key <= keys[heap[child]]:
                break
            heap[parent], parent = heap[child], child
        heap[parent] = item

    for start in reversed(range(len(keys) // 2)):
        sink(heap[start], start, len(keys))
    for end in range(len(keys) - 1, 0, -1):
        item, heap[end] = heap[end], heap[0]
        sink(item, 0, end)
    return heap


def _by_alias(stream: Stream, prob: np.ndarray, size: int) -> np.ndarray:
    """Walker's method: n equal cells, each shared between its own item and one alias."""
    thresholds, aliases = _alias_table(prob)
    if stream.rounding:
        cells, within = np.divmod(stream.take(size) * len(prob), 1)
        cells = cells.astype(np.int64)
    else:
        cells, within = with_a_uniform_each(stream, len(prob), size)
    return np.where(within < thresholds[cells], cells, aliases[cells])


def _alias_table(prob: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    n = len(prob)
    scaled = prob * n
    queue = (scaled < 1).nonzero()[0].tolist()
    donor = len(queue)
    queue += (scaled >= 1).nonzero()[0][::-1].tolist()
    shares, aliases = scaled.tolist(), list(range(n))
    for item in queue[:-1] if 0 < donor < n else ():
        aliases[item] = giver = queue[donor]
        shares[giver] += shares[item] - 1
        donor += shares[giver] < 1
        if donor == n:
            break
    return np.array(shares), np.array(aliases)
