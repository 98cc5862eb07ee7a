"""From a formula and data to the columns of a model."""

__all__: list[str] = []
