"""One folder for each place that comments come from or that flags go to."""
