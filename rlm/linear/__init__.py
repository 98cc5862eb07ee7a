"""The fit, and what is read off it."""

__all__: list[str] = []
