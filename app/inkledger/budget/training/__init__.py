"""Training a recipe for the store, and scoring it."""
