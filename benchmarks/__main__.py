"""Time rlm beside R, fixest, statsmodels, pyfixest and hea, and check that the answers agree."""

import argparse
import math
import sys
import warnings

import numpy as np
from tabulate import tabulate

from benchmarks.contenders import OURS, PEERS
from benchmarks.footprint import footprint
from benchmarks.jobs import JOBS, Job
from benchmarks.timing import Timing, time_in_python, time_in_r

_COLUMNS = [*OURS, "R", "fixest", *PEERS]
# rlm must have R's printed digits. Peers that iterate, or solve the normal equations, need only have done the same job.
_OUR_TOLERANCE, _PEER_TOLERANCE = 1e-9, 1e-4


def measure(job: Job, seed: int, with_peers: bool) -> dict[str, Timing]:
    data = job.make(np.random.default_rng(seed))
    formula = job.formula_for(data)
    timings = time_in_r(job, formula, data) if with_peers else {}
    for name, contender in (OURS | PEERS if with_peers else OURS).items():
        with warnings.catch_warnings(action="ignore"):
            if task := contender(job, formula, data).get(job.task):
                timings[name] = time_in_python(task)
    return timings


def disagreements(timings: dict[str, Timing]) -> list[str]:
    truth = timings.get("R", timings["rlm"]).answer
    return [
        f"{name} gives {timing.answer!r}, and R {truth!r}"
        for name, timing in timings.items()
        if not math.isclose(timing.answer, truth, rel_tol=_OUR_TOLERANCE if name in OURS else _PEER_TOLERANCE)
    ]


def _milliseconds(timing: Timing | None) -> str:
    return "" if timing is None else np.format_float_positional(1000 * timing.seconds, 3, fractional=False, trim="-")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", type=int, help="positions in the table, from 1; by default all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--alone", action="store_true", help="time rlm only")
    args = parser.parse_args()
    rows, failures = [], []
    for job in [JOBS[position - 1] for position in args.jobs] or JOBS:
        timings = measure(job, args.seed, not args.alone)
        fastest = min((timing.seconds for name, timing in timings.items() if name not in OURS), default=math.nan)
        ratio = fastest / timings["rlm"].seconds
        failures += [f"{job.name}, {job.size}: {problem}" for problem in disagreements(timings)]
        failures += [f"{job.name}, {job.size}: {ratio:.1f}x is under {job.target}x"] * (ratio < job.target)
        rows.append(
            [
                job.name,
                job.size,
                *(_milliseconds(timings.get(name)) for name in _COLUMNS),
                f"{ratio:.1f}x",
                f"{job.target}x",
            ]
        )
    print(tabulate(rows, ["job (ms)", "size", *_COLUMNS, "lead", "target"], "github", disable_numparse=True))
    if not args.jobs and not args.alone:
        measures = list(footprint(np.random.default_rng(args.seed)))
        failures += [f"{name}: {value:.2f} is over {limit}" for name, value, limit in measures if value > limit]
        print("", tabulate(measures, ["measure", "ratio", "limit"], "github", floatfmt=".2f"), sep="\n")
    print("", *failures, sep="\n")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
