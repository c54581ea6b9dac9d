"""Training GN-GloVe and its plain twin."""
