"""From prepared text to findings and flags."""
