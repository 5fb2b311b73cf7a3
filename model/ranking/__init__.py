"""From candidates to probabilities.

The prior judges each glossary match from its entry, its shape and how such matches were labelled. The reader marks the
passage. The sense chooser says which meaning fits, and the final ranker weighs all of them. The prior, the reader and
the ranker each give three probabilities: not an expression, grade 1, grade 2.
"""

NONE, EASY, HARD = range(3)
