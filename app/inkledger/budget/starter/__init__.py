"""A vocabulary of US school accounting, and the lines composed from it to train the starter."""
