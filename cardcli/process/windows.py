"""This starts children on Windows, which has no `fork`, no process groups and no `poll`."""

import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import msvcrt
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from ctypes import wintypes
from typing import IO

from cardcli.errors import RunFailed
from cardcli.process.commands import ENVIRONMENT, Command, Module, python_command

LARGEST_WRITE = 2048  # a pipe that must not block takes nothing unless it has room for all
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_ntdll = ctypes.WinDLL("ntdll")
_kernel.CreateJobObjectW.restype = wintypes.HANDLE
_CREATE_SUSPENDED = 0x4
_PIPE_NOWAIT = 0x1
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMITS = 9


class Process:
    """A child runs in a job object. Closing that, as our own end does, kills all it started."""

    def __init__(self, words: Sequence[str], folder: str | None, fds: Sequence[int]) -> None:
        stdin, stdout, stderr, *terminal = fds
        flags = _CREATE_SUSPENDED
        if not terminal:  # only under --debug should it get our Ctrl-C
            flags |= subprocess.CREATE_NEW_PROCESS_GROUP
        popen = subprocess.Popen(
            words, bufsize=0, stdin=stdin, stdout=stdout, stderr=stderr,
            cwd=folder, env=os.environ | ENVIRONMENT, creationflags=flags,
        )  # fmt: skip
        self.popen = popen
        self.poll = popen.poll
        self.job: wintypes.HANDLE | None = None
        try:
            self._start_in_job()
        except OSError as error:
            self.kill()
            raise RunFailed(
                f"Windows refused a job object, without which a bot could outlive cardcli: "
                f"{error.strerror}; run cardcli from an ordinary terminal"
            ) from None

    def _start_in_job(self) -> None:
        self.job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit numbers.
        limits = (wintypes.DWORD * (36 if sys.maxsize > 1 << 32 else 28))()
        limits[4] = _KILL_ON_JOB_CLOSE
        size = ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(self.job, _EXTENDED_LIMITS, limits, size))
        handle = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, self.popen.pid)
        try:
            _checked(_kernel.AssignProcessToJobObject(self.job, wintypes.HANDLE(handle)))
            status = _ntdll.NtResumeProcess(wintypes.HANDLE(handle))
            if status:
                raise ctypes.WinError(_ntdll.RtlNtStatusToDosError(status))
        finally:
            _winapi.CloseHandle(handle)

    def interrupt(self) -> None:
        """It shares our console, so it has had the Ctrl-C."""

    def kill(self) -> None:
        job = self.job
        self.job = None
        if job:
            _kernel.TerminateJobObject(job, 1)  # if this fails, closing the job does the same
            _kernel.CloseHandle(job)
        with suppress(OSError):
            self.popen.kill()


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class Launcher:
    """A Launcher starts each child as a new process."""

    def __init__(self, folder: str | None = None) -> None:
        self.folder = folder
        self.closed = False
        self.started: list[Process] = []
        self.temporary = ""

    def start(self, what: Command | Module, fds: Sequence[int], confinement: object) -> Process:
        assert confinement is None  # a run that asks for one has been refused
        if self.closed:
            raise RunFailed("the run was stopped")
        if isinstance(what, Command):
            process = Process(what.words, what.folder, fds)
        else:
            process = Process(python_command(what.name), self.folder, fds)
        self.started = [*(each for each in self.started if each.job), process]
        return process

    def temporary_folder(self) -> str:
        self.temporary = self.temporary or tempfile.mkdtemp(prefix="cardcli-")
        return self.temporary

    def fork_now(self, *private: IO[bytes]) -> None:
        """There is nothing to prepare."""

    def close(self) -> None:
        self.closed = True
        for process in self.started:
            process.kill()
        if self.temporary:
            shutil.rmtree(self.temporary, ignore_errors=True)


class Poll(list[int]):
    """A Poll does for pipes what `select.poll` does elsewhere."""

    register = list.append
    unregister = list.remove

    def poll(self, milliseconds: float) -> list[tuple[int, int]]:
        started = time.perf_counter()
        while True:
            ready = [(fd, 0) for fd in self if _would_not_block(fd)]
            waited = 1000 * (time.perf_counter() - started)
            if ready or waited >= milliseconds:
                return ready
            time.sleep(0 if waited < 0.5 else 0.001)  # most answers come before a sleep would end


def _would_not_block(fd: int) -> bool:
    try:
        return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(fd))[0])
    except OSError:  # closed, which a read will tell
        return True


def never_block(fd: int) -> None:
    _winapi.SetNamedPipeHandleState(msvcrt.get_osfhandle(fd), _PIPE_NOWAIT, None, None)
