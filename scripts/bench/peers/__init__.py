"""Inkledger side by side with general model servers."""
