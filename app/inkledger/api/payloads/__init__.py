"""The bodies of particular requests and responses."""
