"""Contextual decomposition (CD): how much of the classifier's output is due to one span of a sentence.

`reference` reads like the equations, `batched` is the same sum for many spans at once, `light` needs no torch, and
`engine` chooses among them and the tuned kernels.
"""

TINY = 1e-12
"""Added to the divisor when a bias is shared out, against 0 / 0."""
