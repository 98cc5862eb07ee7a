"""The data sets that come with rlm."""

import json
from pathlib import Path
from typing import Any, overload

import pandas as pd

from rlm.errors import RError, did_you_mean

_PACKAGE = Path(__file__).parent.parent
# A wheel has the folder inside the package; a checkout has it beside.
_FOLDER = next(path for path in (_PACKAGE / "datasets", _PACKAGE.parent / "datasets") if path.is_dir())


@overload
def data() -> list[str]: ...
@overload
def data(name: str) -> pd.DataFrame: ...
def data(name: str | None = None) -> pd.DataFrame | list[str]:
    """Load a bundled data set; with no name, list them. R: `data`.

    >>> data("cars").shape
    (50, 2)
    """
    index = json.loads((_FOLDER / "index.json").read_text(encoding="utf-8"))
    if name is None:
        return sorted(index, key=str.lower)
    if not isinstance(name, str) or name not in index:
        hint = did_you_mean(str(name), index) or ". data() lists the bundled ones, and read_csv() reads files."
        raise RError(f"data set '{name}' not found{hint}")
    types = {column: _dtype(kind) for column, kind in index[name]["columns"].items()}
    known = {column: dtype for column, dtype in types.items() if dtype is not None}
    frame = pd.read_csv(_FOLDER / f"{name}.csv", dtype={"row": str, **known}, float_precision="round_trip")
    if index[name]["row_names"]:
        frame = frame.set_index("row").rename_axis(None)
    else:
        frame.index = pd.RangeIndex(1, len(frame) + 1)
    # pandas reads whole numbers with an NA as floats; R keeps them integers.
    return frame.astype({column: "Int64" for column in types.keys() - known if frame[column].hasnans})


def _dtype(kind: str | dict[str, Any]) -> Any:
    if isinstance(kind, dict):
        return pd.CategoricalDtype(kind["levels"], kind["ordered"])
    return float if kind == "double" else None
