"""What a server needs of a digit model: features and neighbours."""
