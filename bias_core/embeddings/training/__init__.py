"""Training word2vec, fastText, GloVe and GN-GloVe."""
