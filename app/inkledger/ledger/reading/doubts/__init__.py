"""The last check: lines that may not be spending, or may be counted twice, are asked about."""
