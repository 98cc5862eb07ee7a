import re
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def r():
    """What R printed, by the names in r_outputs.R."""
    text = Path(__file__).with_name("r_outputs.txt").read_text(encoding="utf-8")
    pieces = re.split(r"^=== (.*)\n", text, flags=re.M)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))
