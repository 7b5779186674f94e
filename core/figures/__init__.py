"""Plots, as plain functions of data."""
