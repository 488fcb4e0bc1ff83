"""Find the header, and keep the rows of data."""
