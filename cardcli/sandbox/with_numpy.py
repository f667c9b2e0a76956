"""A fork server imports this once, so that each game's process need not load NumPy again."""

import sys
from contextlib import suppress

assert sys.platform == "linux"

with suppress(ImportError):  # then the bot's own import says so
    import numpy.random  # noqa: F401
