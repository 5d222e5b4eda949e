"""Measuring, mapping and describing groups."""
