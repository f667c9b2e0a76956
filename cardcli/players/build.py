"""A folder's `build` is run once, on a copy from which the bot then plays."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from cardcli.entries import command_line
from cardcli.entries.entry import Entry
from cardcli.errors import BadInput, Fault, OverLimit
from cardcli.players.player import BotSetup
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Command
from cardcli.system import limits, shortage, temporary

TIME_LIMIT = 60.0  # seconds


class Builder:
    """A Builder builds in a temporary folder, which the workers of one machine share."""

    where = ""  # for the cause of a failure

    def __init__(self, setup: BotSetup, launcher: Launcher, folder: str) -> None:
        self.folder = folder
        self.launcher = launcher
        self.on_print = setup.on_print
        self.said = ""  # by the last build

    def built(self, entry: Entry) -> Entry:
        """Return the entry as it plays from its copy. Raise a Fault if the build fails."""
        place = Path(self.folder, sha256(os.fsencode(entry.root)).hexdigest()[:16])
        copy = _moved(entry, str(place / os.path.basename(entry.root)))
        with open(place.with_suffix(".done"), "a+b", 0) as done:
            while not limits.lock(done.fileno()):
                time.sleep(0.02)
            is_built = done.seek(0, os.SEEK_END) > 0
            if not is_built:
                self._build_or_remove(entry, copy, str(place))
                done.truncate(1)  # which needs no room on the disk
        _check_can_run(copy.words, copy)
        return replace(copy, build=())

    def _build_or_remove(self, entry: Entry, copy: Entry, place: str) -> None:
        """Leave nothing of a failed build. Raise RunFailed if the failure may be the machine's."""
        name = f"{entry.name}'s build"
        self.said = ""
        kills_before = shortage.kills_for_memory()
        temporary.remove(place)  # a worker may have been killed in this build
        try:
            self.copy(entry.root, copy.root)
            self.build(copy)
        except OverLimit:
            temporary.remove(place)
            raise
        except Fault as fault:
            try:
                shortage.check_not_full(name, self.folder)
            finally:
                temporary.remove(place)
            said = f"{fault.cause}\n{fault.trace}\n{self.said}"
            shortage.check_processor_time(name, said)
            shortage.check_not_killed(name, said, kills_before)
            shortage.check_allowance(name, said, shortage.BUILD, [self.folder])
            raise

    def copy(self, root: str, to: str) -> None:
        try:
            shutil.copytree(root, to, symlinks=True)
        except OSError as error:
            raise Fault("crash", f"its folder cannot be copied for the build: {error}") from None
        add_mode(to, stat.S_IWUSR)

    def launch(self, command: Command, copy: Entry) -> Child:
        return Child(self.launcher, command)

    def check_limits(self, child: Child, copy: Entry) -> None:
        """Raise OverLimit if the build is over a limit. Outside the sandbox it has none."""

    def build(self, copy: Entry) -> None:
        _check_can_run(copy.build, copy)
        try:
            words = command_line.resolved(copy.build, Path(copy.folder))
            child = self.launch(Command(words, copy.folder), copy)
        except (BadInput, OSError) as error:
            if isinstance(error, OSError) and error.errno in limits.EXHAUSTED:
                lack = f"{error.strerror}; {limits.USE_LESS}"
                raise shortage.stop(f"{copy.name}'s build", lack) from None
            raise Fault("crash", f"its build cannot be run: {error}") from None
        try:
            problem = self._awaited(child, copy)
        finally:
            child.end()
            self.said = child.printed.take().replace(copy.root + os.sep, "")
            if self.said:
                self.on_print(copy.name, self.said)
        if problem:
            raise Fault("crash", f"its build {problem}{self.where}", _from_first_error(self.said))

    def _awaited(self, child: Child, copy: Entry) -> str:
        """Wait for a build to end, and return what went wrong, if anything."""
        child.close_input()
        deadline = time.monotonic() + TIME_LIMIT
        while child.process.poll() is None:
            child.printed.write(child.receive(0.02))
            if time.monotonic() > deadline:
                return f"took more than {TIME_LIMIT:g} s"
            self.check_limits(child, copy)
        child.printed.write(child.receive(0))
        self.check_limits(child, copy)
        code = child.process.poll()
        return f"failed with exit code {code}" if code else ""


def _check_can_run(words: Sequence[str], copy: Entry) -> None:
    """Raise RunFailed if a command's program lies in the copy, on a disk where none may run."""
    if sys.platform == "linux" and words and words[0].startswith("./"):
        is_barred = os.statvfs(copy.root).f_flag & os.ST_NOEXEC
        if is_barred:
            lack = "no program may run from the temporary folder; set TMPDIR to another folder"
            raise shortage.stop(copy.name, lack)


def _moved(entry: Entry, root: str) -> Entry:
    def moved(path: str) -> str:
        for old in entry.root, os.path.realpath(entry.root):
            if Path(path).is_relative_to(old):
                return str(root / Path(path).relative_to(old))
        return path

    code = {moved(path): source for path, source in entry.code.items()}
    folder = moved(entry.folder)
    path = moved(entry.path)
    return replace(entry, root=root, folder=folder, path=path, code=code, original=entry)


def add_mode(root: str, mode: int) -> None:
    for folder, _, files in os.walk(root):
        for path in folder, *(os.path.join(folder, name) for name in files):
            if not os.path.islink(path):
                os.chmod(path, os.stat(path).st_mode | mode)


def _from_first_error(said: str) -> str:
    """A compiler's later errors mostly follow from its first."""
    lines = said.splitlines()
    errors = [place for place, line in enumerate(lines) if "error" in line.lower()]
    start = errors[0] - 1 if errors else len(lines) - 12
    start = max(start, 0)
    return "\n".join(line[:150] for line in lines[start : start + 12])
