"""R's base graphics on matplotlib, which is imported on first use."""

__all__: list[str] = []
