"""Files of budget lines, read as rows to predict, to train on or to explore."""
