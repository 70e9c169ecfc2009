"""A district's own files: reading them, labelling their lines and comparing their spending."""
