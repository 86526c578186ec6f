"""`python -m teamlore`: the commands that need only the client."""

import sys

from teamlore.commands import main

__all__ = ["main"]

if __name__ == "__main__":
    main(sys.argv[1:])
