"""Before any bot starts, this proves that the sandbox works here, and for these bots' files.

A process is confined as each bot will be, and opens what that bot may read. It runs no bot's code.
"""

import errno
import json
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import IO

from cardcli.engine import plug_in
from cardcli.engine.game import Game
from cardcli.entries.entry import COMMAND, FILE, Entry
from cardcli.errors import BadInput
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Module
from cardcli.sandbox import access, landlock, seccomp
from cardcli.settings.restrictions import ELSEWHERE
from cardcli.system import installed, shortage, temporary
from cardcli.system.limits import EXHAUSTED
from cardcli.system.terminal import short_path
from cardcli.wording import brief

assert sys.platform == "linux"

_MOVE_IT = (
    "Landlock does not work on every disk, such as a folder that Docker Desktop shares, or /mnt/c "
    "under WSL. Keep the bots, cardcli and TMPDIR on Linux's own disk, such as in its home folder"
)


def prove(entries: Sequence[Entry], game: Game) -> None:
    """Raise BadInput if the sandbox would fail a correct bot."""
    _check_system()
    with closing(Launcher(variables=access.variables())) as launcher:
        _try_to_open(launcher, [], [*installed.system_files(), __file__, os.__file__])
        if plug_in.is_plug_in(game):
            files = plug_in.files_of(game)
            _try_to_open(launcher, files, files, game)
        for entry in entries:
            if entry.kind in (FILE, COMMAND):
                readable = access.readable(entry)
                _try_to_open(launcher, readable, [*readable, *access.own_files(entry)])


def _unusable(why: str) -> BadInput:
    return BadInput(f"the sandbox cannot be used here: {why}")


def _check_system() -> None:
    try:
        landlock.abi()
    except OSError as error:
        if error.errno == errno.EOPNOTSUPP:
            fix = f"add it to the kernel's `lsm=` list, or {ELSEWHERE}"
            raise _unusable(f"Landlock is turned off; {fix}") from None
        raise _unusable(
            "this system does not offer Landlock; use Linux 5.13 or later, such as "
            "Ubuntu 22.04 in a virtual machine, and for a container Docker 23 or later"
        ) from None
    try:
        seccomp.program(False)
    except OSError as error:
        if error.errno in EXHAUSTED:
            raise
        fix = "install libseccomp, as with `apt install libseccomp2`"
        raise _unusable(f"{error}; {fix}") from None
    if not os.path.exists(f"/proc/{os.getpid()}/status"):
        raise _unusable("bots are measured through /proc, which is missing; mount it")


def _try_to_open(
    launcher: Launcher, readable: list[str], paths: list[str], game: Game | None = None
) -> None:
    """With a `game`, the process loads that too."""
    module = Module(__name__, *plug_in.imports_for(game)) if game else Module(__name__)
    root = launcher.temporary_folder()
    scratch = temporary.make(root)
    child = Child(launcher, module, access.confinement(scratch, readable))
    try:
        child.send(json.dumps([scratch, *paths]).encode() + b"\n")
        reply = b""
        while not reply.endswith(b"\n") and child.closed != "output":
            reply += child.receive(1)
        if not reply.endswith(b"\n"):
            how = child.how_it_ended()
            said = child.printed.take().rpartition("\n")[2]
            shortage.check_allowance("a trial", said, shortage.BOT, [root])
            cause = brief(said or f"it {how}", 200)
            if game:
                raise BadInput(
                    f"the game `{game.name}` cannot be loaded in the sandbox ({cause}); let it "
                    "depend on no environment variable, and install all that it imports with pip"
                )
            raise _unusable(f"a trial failed ({cause}); {ELSEWHERE}")
    finally:
        child.end()
    for path in json.loads(reply):
        if not _is_denied(path):  # else the fault is the file's own, and not the sandbox's
            raise _unusable(f"a bot may read {short_path(path)}, but is denied it. {_MOVE_IT}")
    temporary.remove(scratch)


def _is_denied(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except OSError as error:
        if error.errno in EXHAUSTED:
            raise
        return True
    return False


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    """In the confined process, answer with those of some paths that cannot be opened."""
    denied = [path for path in json.loads(requests.readline()) if _is_denied(path)]
    with open(replies.fileno(), "w") as whole:
        print(json.dumps(denied), file=whole)
