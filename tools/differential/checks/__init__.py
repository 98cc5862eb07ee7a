"""One module of checks for each part of rlm."""
