"""`python -m chalkcheck`."""

import sys

from chalkcheck.cli import main

sys.exit(main())
