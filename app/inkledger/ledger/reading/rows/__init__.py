"""Gives every row its kind: a line of spending, revenue, a total, a heading or a note."""
