"""The first code that a task runs on a Dask worker.

It travels as source text and uses only what every Python has. So it runs even where cardcli is
missing or Python is another version, and can say so; compiled code would crash there.
"""

import sys


def run(python: tuple[int, int], version: str, request: bytes) -> bytes | str:
    """Return a pickled reply, or a complaint as text."""
    if sys.version_info[:2] != python:
        return "it runs Python {}.{}; use Python {}.{} there, as here".format(
            *sys.version_info[:2], *python
        )
    try:
        import cardcli
    except ImportError:
        return "cardcli is not installed there; install it"
    theirs = getattr(cardcli, "__version__", "unknown")
    if theirs != version:
        return f"it has cardcli {theirs}; install {version} there"
    from cardcli.match.cluster_task import serve

    return serve(request)


def run_task(python: tuple[int, int], version: str, request: bytes) -> bytes | str:
    """Do as `run` does, and put the worker's address before a complaint."""
    from distributed import get_worker

    reply = run(python, version, request)
    if isinstance(reply, str):
        return f"worker {get_worker().address}: {reply}"
    return reply
