"""Chooses which money to read from a surveyed file, and asks where nothing settles it."""
