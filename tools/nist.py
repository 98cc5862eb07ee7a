"""NIST's reference regressions. `python -m tools.nist` records how many digits R gets right, and shows rlm's too."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import rlm
from tools.live_r import run_r

FOLDER = Path(__file__).parent.parent / "tests" / "solver" / "nist"
R_DIGITS = FOLDER / "digits-in-r.json"
# Filip's columns are so nearly dependent that the default tolerance calls one aliased, in R as here.
TOL = 1e-10
_CERTIFIED_DIGITS = 15


@dataclass
class Problem:
    formula: str
    columns: dict[str, np.ndarray]
    certified: np.ndarray

    @classmethod
    def read(cls, name: str) -> "Problem":
        text = (FOLDER / f"{name}.dat").read_text(encoding="ascii")
        estimates = dict(re.findall(r"^ +B(\d+) +(\S+) +\S+\s*$", text, flags=re.M))
        y, *xs = np.loadtxt(text.splitlines()[60:], unpack=True)
        columns = {"y": y} | {f"x{j}": x for j, x in enumerate(xs, 1)}
        terms = [f"x{j}" if len(xs) > 1 else f"I(x1^{j})" for j in estimates if j != "0"]
        formula = f"y ~ {int('0' in estimates)} + {' + '.join(terms)}"
        return cls(formula, columns, np.array(list(estimates.values()), dtype=float))

    def correct_digits(self, estimates: np.ndarray) -> float:
        """Of the worst coefficient."""
        error = np.abs(estimates / self.certified - 1).max()
        return round(float(-np.log10(max(error, 10.0**-_CERTIFIED_DIGITS))), 1)

    def digits_in_rlm(self) -> float:
        return self.correct_digits(rlm.lm(self.formula, self.columns, tol=TOL).coef().to_numpy())

    def digits_in_r(self) -> float:
        data = ", ".join(f"{name} = c({', '.join(map(float.hex, x.tolist()))})" for name, x in self.columns.items())
        ((outcome,),) = run_r([[f'cat(sprintf("%.17g", coef(lm({self.formula}, list({data}), tol = {TOL}))))']])
        return self.correct_digits(np.array(outcome.out.split(), dtype=float))


if __name__ == "__main__":
    problems = {path.stem: Problem.read(path.stem) for path in sorted(FOLDER.glob("*.dat"))}
    in_r = {name: problem.digits_in_r() for name, problem in problems.items()}
    R_DIGITS.write_text(json.dumps(in_r, indent=2) + "\n", encoding="ascii")
    for name, problem in problems.items():
        print(f"{name:10} R {in_r[name]:4}  rlm {problem.digits_in_rlm():4}")
