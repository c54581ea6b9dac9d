"""What the pages share."""

import os

# Idle OpenBLAS threads otherwise spin after every product, and take a core from the browser.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
