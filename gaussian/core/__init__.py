"""Distributions and their closed operations, on numpy and scipy alone."""
