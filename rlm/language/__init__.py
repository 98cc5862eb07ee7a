"""R expressions: parsing, deparsing and evaluating them, without eval."""

__all__: list[str] = []
