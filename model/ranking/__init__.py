"""From candidates to probabilities, in two steps.

The prior judges a glossary match from its entry, its shape and how such matches were labelled. The few that may be
worth a flag are read in context by a small encoder, and the final ranker weighs both opinions and the CD score.
Each step gives three probabilities: not an expression, grade 1, grade 2.
"""

NONE, EASY, HARD = range(3)
