"""`nativelike bench`: every speed figure of docs/speed.md, in one run."""
