"""`python -m clustering_core` is the `regroup` command."""

import sys

from clustering_core.cli.main import main

sys.exit(main())
