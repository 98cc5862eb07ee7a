"""Looking at data: summaries, structure, tables, correlations and matrix algebra."""

__all__: list[str] = []
