"""Loading the application for a command."""

import gc

import django


def load_application() -> None:
    """What is loaded lives as long as the process, so the garbage collector need not scan it, now or at exit."""
    gc.disable()
    try:
        django.setup()
        gc.freeze()
    finally:
        gc.enable()
