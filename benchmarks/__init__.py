"""Timings beside peers and floors, and the figures that the docs quote."""
