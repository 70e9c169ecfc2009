"""Fitting weights, whether to a training set or to one ledger's answers."""
