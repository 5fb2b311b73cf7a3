"""First-language identification, for offline research on corpora.

Guessing where a commenter comes from is profiling, so only the `l1` commands may import this package.
"""
