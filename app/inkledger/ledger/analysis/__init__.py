"""Adding labelled lines up, to answer a question."""
