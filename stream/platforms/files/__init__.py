"""Comments from files and standard input."""
