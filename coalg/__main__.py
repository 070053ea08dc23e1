"""`python -m coalg` is the `coalg` command."""

import sys

from coalg.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
