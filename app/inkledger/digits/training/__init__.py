"""Training a digit model for the store, and scoring it."""
