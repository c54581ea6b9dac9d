"""The tabs of the pages that have several jobs."""
