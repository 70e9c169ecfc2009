"""Training a number model for the store, and scoring it."""
