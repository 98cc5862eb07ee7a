"""Run snippets in a live R: the `Rscript` on the PATH, or the one that RSCRIPT names."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tools.cases import Outcome

_HERE = Path(__file__).parent


def run_r(sessions: Sequence[Sequence[str]]) -> list[list[Outcome]]:
    """The outcome of every snippet. The snippets of one session share their variables and options."""
    with tempfile.TemporaryDirectory() as scratch:
        request, reply = Path(scratch, "request.json"), Path(scratch, "reply.json")
        request.write_text(json.dumps(sessions), encoding="utf-8")
        marketing = _HERE.parent / "datasets" / "marketing.csv"
        command = [os.environ.get("RSCRIPT", "Rscript"), str(_HERE / "live_r.R"), request, reply, marketing]
        # In a UTF-8 locale R sorts text by the ICU rules that the cases were recorded with.
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "TZ": "UTC"}
        subprocess.run(list(map(str, command)), check=True, cwd=scratch, env=environment)
        return [[Outcome(**outcome) for outcome in session] for session in json.loads(reply.read_text("utf-8"))]
