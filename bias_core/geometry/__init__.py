"""Numerics that know nothing of words."""
