"""Contextual decomposition (CD): how much of the classifier's output is due to one span of a sentence.

`reference` reads like the equations, `batched` is the same sum for many spans at once, and `engine` chooses the
fastest implementation for a device.
"""

TINY = 1e-12
"""Added to the divisor when a bias is shared out, against 0 / 0."""
