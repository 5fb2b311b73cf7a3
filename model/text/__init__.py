"""Markup to prose to sentences to token ids, keeping each word's place in the text as it was received."""
