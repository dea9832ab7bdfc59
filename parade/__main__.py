"""`python -m parade`."""

import sys

from parade.cli.main import main

sys.exit(main())
