"""Splits, metrics, paired tests and the geometry of offsets."""
