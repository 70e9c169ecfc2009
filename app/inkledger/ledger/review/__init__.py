"""Labelling lines, and learning from a person's answers."""
