"""Runs: train a model once and load it afterwards, test it, and do either in the background."""
