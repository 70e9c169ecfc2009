"""The network that reads a number, and the search for its likeliest text."""
