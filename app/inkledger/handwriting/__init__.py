"""Handwriting to train on: public digits, drawn ones, and whole numbers on paper."""
