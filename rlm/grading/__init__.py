"""Checking answers against R's output."""

__all__: list[str] = []
