"""Read a whole handwritten number."""
