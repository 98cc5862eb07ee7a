"""Scripts for maintainers that compare rlm with a live R."""
