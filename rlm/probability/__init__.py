"""R's random stream, and the density, distribution and quantile functions."""

__all__: list[str] = []
