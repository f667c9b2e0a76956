"""A folder's `build` is run once, on a copy from which the bot then plays."""

import os
import shutil
import stat
import sys
import time
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from cardcli.entries import access, command_line
from cardcli.entries.entry import COMMAND, Entry
from cardcli.errors import BadInput, Fault
from cardcli.players.player import BotSetup
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Command
from cardcli.sandbox import scratch
from cardcli.sandbox.restrictions import Confinement
from cardcli.system import limits
from cardcli.wording import size

TIME_LIMIT = 60.0  # seconds
_MOST_MEMORY = 2 << 30  # these four hold in the sandbox
_MOST_THREADS = 200
_MOST_FILES = 20_000
_MOST_BYTES = 1 << 30


class Builder:
    """A Builder builds in a temporary folder, which the workers of one machine share."""

    def __init__(self, setup: BotSetup, launcher: Launcher, folder: str) -> None:
        self.folder = folder
        self.launcher = launcher
        self.sandbox = setup.restrictions.sandbox
        self.on_print = setup.on_print

    def built(self, entry: Entry) -> Entry:
        """Return the entry as it plays from its copy. Raise a Fault if the build fails."""
        place = Path(self.folder, sha256(os.fsencode(entry.root)).hexdigest()[:16])
        place.mkdir(exist_ok=True)
        copy = _moved(entry, str(place / os.path.basename(entry.root)))
        with open(place.with_suffix(".done"), "a+b", 0) as done:
            while not limits.lock(done.fileno()):
                time.sleep(0.02)
            is_built = done.seek(0, os.SEEK_END) > 0
            if not is_built:
                _copy(entry.root, copy.root)
                self._build(copy)
                done.write(b"done")
        return replace(copy, build=())

    def _build(self, copy: Entry) -> None:
        confinement = None
        try:
            words = command_line.resolved(copy.build, Path(copy.folder))
            if self.sandbox:
                confinement = self._confinement(copy)
            child = Child(self.launcher, Command(words, copy.folder), confinement)
        except (BadInput, OSError) as error:
            raise Fault("crash", f"its build cannot be run: {error}") from None
        try:
            problem = _awaited(child, confinement)
        finally:
            child.end()
        said = child.printed.take().replace(copy.root + os.sep, "")
        if said:
            self.on_print(copy.name, said)
        if problem:
            where = " (in the sandbox, with no network)" if self.sandbox else ""
            raise Fault("crash", f"its build {problem}{where}", _from_first_error(said))
        if self.sandbox:  # there a linker cannot mark what it makes as a program
            _add_mode(copy.root, stat.S_IRWXU)

    def _confinement(self, copy: Entry) -> Confinement:
        readable = access.readable(replace(copy, kind=COMMAND, words=copy.build, build=()))
        return Confinement(
            _MOST_MEMORY, scratch.make(os.path.dirname(copy.root)), readable, copy.root
        )


def _moved(entry: Entry, root: str) -> Entry:
    def moved(path: str) -> str:
        for old in entry.root, os.path.realpath(entry.root):
            if Path(path).is_relative_to(old):
                return str(root / Path(path).relative_to(old))
        return path

    code = {moved(path): source for path, source in entry.code.items()}
    return replace(entry, root=root, folder=moved(entry.folder), path=moved(entry.path), code=code)


def _copy(root: str, to: str) -> None:
    shutil.rmtree(to, ignore_errors=True)  # a worker may have been killed in this build
    try:
        shutil.copytree(root, to, symlinks=True)
    except OSError as error:
        raise Fault("crash", f"its folder cannot be copied for the build: {error}") from None
    _add_mode(to, stat.S_IWUSR)


def _add_mode(root: str, mode: int) -> None:
    for folder, _, files in os.walk(root):
        for path in folder, *(os.path.join(folder, name) for name in files):
            if not os.path.islink(path):
                os.chmod(path, os.stat(path).st_mode | mode)


def _awaited(child: Child, confinement: Confinement | None) -> str:
    """Wait for a build to end, and return what went wrong, if anything."""
    child.close_input()
    deadline = time.monotonic() + TIME_LIMIT
    while child.process.poll() is None:
        child.printed.write(child.receive(0.02))
        if time.monotonic() > deadline:
            return f"took more than {TIME_LIMIT:g} s"
        problem = _over_a_limit(child, confinement)
        if problem:
            return problem
    child.printed.write(child.receive(0))
    code = child.process.poll()
    if code:
        return f"failed with exit code {code}"
    return _over_a_limit(child, confinement)


def _over_a_limit(child: Child, confinement: Confinement | None) -> str:
    if confinement and sys.platform == "linux":
        from cardcli.sandbox.usage import threads_and_memory

        threads, memory = threads_and_memory(child.process.pid)
        if threads > _MOST_THREADS:
            return f"started more than {_MOST_THREADS} processes and threads"
        if memory > _MOST_MEMORY:
            return f"went over its memory limit of {size(_MOST_MEMORY)}"
        if scratch.holds_over(os.path.dirname(confinement.building), _MOST_FILES, _MOST_BYTES, {}):
            return f"filled more than {size(_MOST_BYTES)} or {_MOST_FILES:,} files"
    return ""


def _from_first_error(said: str) -> str:
    """A compiler's later errors mostly follow from its first."""
    lines = said.splitlines()
    errors = [place for place, line in enumerate(lines) if "error" in line.lower()]
    start = errors[0] - 1 if errors else len(lines) - 12
    start = max(start, 0)
    return "\n".join(line[:150] for line in lines[start : start + 12])
