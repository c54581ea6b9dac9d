"""`python -m bias_core` is the `bias-core` command."""

import sys

from bias_core.cli import main

sys.exit(main())
