"""Measures of a default picture. Passing them is a floor: look at the picture too."""
