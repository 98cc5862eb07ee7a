"""Results as plain DataFrames, with broom's columns."""

__all__: list[str] = []
