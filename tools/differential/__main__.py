"""Compare rlm with a live R on random data and formulas."""

import argparse
import importlib
import pkgutil
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tools.cases import Outcome, differences, notebook, run_cell
from tools.differential import checks
from tools.differential.noise import disturbed, is_noise, kind_of
from tools.differential.scene import Check, Scene
from tools.live_r import run_r

_BATCH = 100
_RERUNS = (6, 60)


@dataclass
class Mismatch:
    scene: Scene
    check: Check
    earlier: list[Check]
    expected: Outcome
    got: Outcome


def snippets(scene: Scene, modules: list[str], only: str) -> list[Check]:
    drawn = (check for name in modules for check in importlib.import_module(f"{checks.__name__}.{name}").checks(scene))
    return [scene.data(), scene.model(), *(check for check in drawn if only in check.name)]


def compare(plans: dict[Scene, list[Check]], tally: Counter[str]) -> Iterator[Mismatch]:
    in_r = run_r([[check.r for check in plan] for plan in plans.values()])
    for (scene, plan), outcomes in zip(plans.items(), in_r, strict=True):
        with notebook() as scope:
            for i, (check, expected) in enumerate(zip(plan, outcomes, strict=True)):
                got = run_cell(check.py, scope)
                tally["outputs"] += check.name != "data"
                if differences(expected, got):
                    yield Mismatch(scene, check, plan[1:i], expected, got)
                if check.name == "lm" and expected.error:
                    break


def with_needed_checks_only(mismatches: list[Mismatch]) -> list[Mismatch]:
    """A check is rerun after the model alone, unless R's output then changes: it builds on an earlier check."""
    alone = [replace(found, earlier=found.earlier[:1]) for found in mismatches]
    outcomes = run_r([_session(found, found.scene.data().r) for found in alone]) if alone else []
    return [
        short if outcome[-1] == found.expected else found
        for found, short, outcome in zip(mismatches, alone, outcomes, strict=True)
    ]


def _session(found: Mismatch, data: str) -> list[str]:
    return [data, *(check.r for check in found.earlier), found.check.r]


def without_noise(mismatches: list[Mismatch], reruns: int) -> list[Mismatch]:
    sessions = [
        _session(found, disturbed(found.scene.data().r, seed)) for found in mismatches for seed in range(reruns)
    ]
    outcomes = [session[-1] for session in run_r(sessions)] if sessions else []
    return [
        found
        for i, found in enumerate(mismatches)
        if not is_noise(found.expected, found.got, outcomes[i * reruns : (i + 1) * reruns])
    ]


def main() -> int:
    available = [module.name for module in pkgutil.iter_modules(checks.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first model; the others follow it")
    parser.add_argument("--checks", nargs="+", choices=available, default=available)
    parser.add_argument("-k", default="", help="only checks whose name contains this")
    parser.add_argument("--show", type=int, default=10, help="how many differences to print")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    differing: Counter[tuple[str, str]] = Counter()
    for first in range(args.seed, args.seed + args.models, _BATCH):
        scenes = map(Scene, range(first, min(first + _BATCH, args.seed + args.models)))
        real = list(compare({scene: snippets(scene, args.checks, args.k) for scene in scenes}, tally))
        tally["unequal"] += len(real)
        real = with_needed_checks_only(real)
        for reruns in _RERUNS:
            real = without_noise(real, reruns)
        for found in real:
            kind = kind_of(found.expected, found.got)
            differing[kind, found.check.name] += 1
            if differing.total() <= args.show:
                print(f"seed {found.scene.seed}, {kind}: {found.scene.model().r.splitlines()[-1]}")
                print(found.check.py, *differences(found.expected, found.got)[:24], "", sep="\n", flush=True)
    print(
        f"{args.models} models, {tally['outputs']} outputs: {tally['outputs'] - tally['unequal']} identical, "
        f"{tally['unequal'] - differing.total()} rounding noise in R, {differing.total()} different",
        *(f"\n  {kind}, in {name}: {count}" for (kind, name), count in sorted(differing.items())),
    )
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())
