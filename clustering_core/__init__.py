"""Regroup: group images, texts or a table the way that you mean."""
