"""What each peer runs, in its own environment. PEER_* variables say what to serve and how."""
