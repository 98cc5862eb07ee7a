"""Checking a fitted model: influence, tests of its assumptions, and robust errors."""

__all__: list[str] = []
