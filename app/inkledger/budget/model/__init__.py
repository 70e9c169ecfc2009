"""What a server needs of a budget model: features, weights and probabilities."""
