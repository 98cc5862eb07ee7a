"""Data in and tables out."""

from rlm.io.bundled import data

__all__ = ["data"]
