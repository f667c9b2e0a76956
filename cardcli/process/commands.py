"""A child process runs either a command or one of cardcli's modules."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"}


class Command(NamedTuple):
    """A Command is a program to run in a folder."""

    words: Sequence[str]
    folder: str


class Module(NamedTuple):
    """A Module names one of cardcli's, whose `main(requests, replies)` is to run."""

    name: str
    needs: Sequence[str] = ()  # other modules that it will import
    folders: Sequence[str] = ()  # to find those in, besides the usual ones


class Confinement(NamedTuple):
    """A Confinement holds for one process. The fields after `memory` are for the sandbox."""

    memory: int | None = None
    module: str = ""  # has `prepare`, for the parent to call, and `enter`, for the child
    scratch: str = ""
    shared: Sequence[str] = ()  # what every process may read
    readable: Sequence[str] = ()  # what this one may read besides
    building: str = ""  # a folder in which it may write and run programs, with child processes

    @property
    def is_alone(self) -> bool:
        """Say whether it can start no process, and ends when its parent does."""
        return bool(self.module) and not self.building


def python_command(module: str) -> list[str]:
    """Return a command that runs a Module of this very cardcli, whatever folder it starts in."""
    home = str(Path(__file__).parents[2])
    code = f"import sys; sys.path.insert(0, {home!r}); import cardcli; del sys.path[0]"
    return [sys.executable, "-Puc", f"{code}; import {__name__} as it; it.run({module!r})"]


def run(module: str) -> None:
    """Take stdin and stdout for the module, so that a bot here can neither read nor write them."""
    requests = open(os.dup(0), "rb")  # noqa: SIM115
    replies = open(os.dup(1), "wb", 0)  # noqa: SIM115
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    import_module(module).main(requests, replies)
