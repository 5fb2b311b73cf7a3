"""Expressions with plain meanings, and how they are found in a sentence. Needs no torch."""

from nativelike.model.glossary.entry import Entry
from nativelike.model.glossary.files import read_entries, write_entries
from nativelike.model.glossary.matcher import Glossary, Match

__all__ = ["Entry", "Glossary", "Match", "read_entries", "write_entries"]
