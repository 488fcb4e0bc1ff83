"""The parts of the Fit page, a module for each."""
