"""Data in and tables out."""

from rlm.io.bundled import data
from rlm.io.exporting import kable
from rlm.io.reading import read_csv, read_csv2, read_delim, read_table
from rlm.io.rfiles import load, readRDS
from rlm.io.side_by_side import stargazer
from rlm.io.writing import write_csv, write_csv2, write_table

__all__ = [
    "data",
    "kable",
    "load",
    "readRDS",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_table",
    "stargazer",
    "write_csv",
    "write_csv2",
    "write_table",
]
