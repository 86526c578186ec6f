"""Granian's own command, with the application loaded first.

Its workers are forked from this process, so they share the code and the embedding model. For that to be safe, loading
`project.asgi` must start no thread and open no connection.
"""

import multiprocessing
import sys

from granian.cli import entrypoint

if __name__ == "__main__":
    if sys.platform == "linux":  # Elsewhere, forking is not safe, and each worker loads its own copy.
        multiprocessing.set_start_method("fork")
        import project.asgi  # noqa: F401
    entrypoint()  # type: ignore[no-untyped-call]
