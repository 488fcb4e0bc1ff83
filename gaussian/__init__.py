"""Explore, condition, invert and fit Gaussians."""
