"""Language packs, word lists and word classes."""
