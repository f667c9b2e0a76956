"""Starts child processes so that they, and all they start, end when this process does."""

import sys

if sys.platform == "win32":
    from cardcli.process.windows import LARGEST_WRITE, Launcher, Poll, never_block
else:
    from cardcli.process.posix import LARGEST_WRITE, Launcher, Poll, never_block

__all__ = ["LARGEST_WRITE", "Launcher", "Poll", "never_block"]
