"""Gather what each column holds, then decide how to read it, or ask."""
