"""Gives each line of a budget a probability for every class of every label."""
