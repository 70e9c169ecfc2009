"""Inkledger: read handwritten digits and label school budget lines."""
