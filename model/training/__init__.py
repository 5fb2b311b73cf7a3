"""Trains each part of a model folder. `recipe.train` runs the parts in order."""
