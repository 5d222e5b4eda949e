"""Figures, word clouds, exports and the report."""
