"""Read what each cell holds."""
