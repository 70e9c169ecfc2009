"""Charts of accounts: what each code means, and which chart a file follows."""
