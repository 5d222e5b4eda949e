"""Spreading work over a Ray cluster. Nothing here imports Ray before `load_ray` has tamed it."""
