"""The first code that a task runs on a Dask worker.

It travels as source text and uses only what every Python has. So it runs even where cardcli is
missing or Python is another version, and can say so; compiled code would crash there.
"""

import sys


def run(python: tuple[int, int], version: str, request: bytes) -> bytes | str:
    """A pickled reply, or a complaint."""
    if sys.version_info[:2] != python:
        return "it runs Python {}.{}; use Python {}.{} there, as here".format(
            *sys.version_info[:2], *python
        )
    try:
        import cardcli
    except ImportError:
        return "cardcli is not installed there; install it"
    if (theirs := getattr(cardcli, "__version__", "unknown")) != version:
        return f"it has cardcli {theirs}; install {version} there"
    from cardcli.match.cluster_task import serve

    return serve(request)


def run_task(python: tuple[int, int], version: str, request: bytes) -> bytes | str:
    """The same, with the worker's address before a complaint."""
    from distributed import get_worker

    reply = run(python, version, request)
    return f"worker {get_worker().address}: {reply}" if isinstance(reply, str) else reply
