"""Compare rlm with a live R on random data and formulas: `python -m tools.differential --models 1000 --seed 1`.

Each module in `checks/` has `checks(scene)`, which yields `Check`s: the same snippet in R and in Python. They run
after the scene's own set-up, which defines a frame `d`, new data `nd` and a model `m` in both languages.

A difference counts as rounding noise only if R itself changes each of the differing lines when the data and the
model matrix are disturbed in their last bits.
"""
