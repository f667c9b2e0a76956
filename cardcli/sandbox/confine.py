"""A new process confines itself, for good, before it runs any of a bot's code."""

import ctypes
import os
import resource
import signal
import struct
import sys
from functools import cache

from cardcli.process.commands import Confinement
from cardcli.sandbox import landlock, seccomp
from cardcli.sandbox.libc import call
from cardcli.system import limits
from cardcli.system.shortage import BOT

assert sys.platform == "linux"

_PR_SET_PDEATHSIG = 1
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITY_VERSION_3 = 0x2008_0522
_CAP_DAC = 0b110  # OVERRIDE and READ_SEARCH
_LIMITS = {
    resource.RLIMIT_CORE: 1,  # unlike 0, this also stops a dump that goes to a program
    resource.RLIMIT_FSIZE: BOT.disk,
    resource.RLIMIT_NOFILE: BOT.open_files,
    resource.RLIMIT_STACK: 8 << 20,
}


def prepare(confinement: Confinement) -> None:
    """Prepare what is alike for every bot. Call it in the parent, so that each child need not."""
    seccomp.program(bool(confinement.building))
    _shared_rules(*confinement.shared)


@cache
def _shared_rules(*paths: str) -> list[landlock.Rule]:
    return landlock.reading(paths) + landlock.writing([os.devnull])


def java_options(scratch: str) -> str:
    """Java goes by neither TMPDIR nor HOME."""
    return f'"-Djava.io.tmpdir={scratch}" "-Duser.home={scratch}"'


def enter(confinement: Confinement) -> None:
    """Confine this process, which must have one thread."""
    os.environ["HOME"] = os.environ["TMPDIR"] = confinement.scratch
    os.environ["JAVA_TOOL_OPTIONS"] = java_options(confinement.scratch)
    os.umask(0o077)
    call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _drop_capabilities()
    own = landlock.reading([*confinement.readable, "/proc/self"])
    own += landlock.writing([confinement.scratch])
    if confinement.building:
        own += landlock.building([confinement.building])
    landlock.enforce(_shared_rules(*confinement.shared) + own)
    for kind, most in _LIMITS.items():
        limits.lower(kind, most)
    seccomp.enforce(bool(confinement.building))
    if confinement.memory:
        limits.lower(resource.RLIMIT_DATA, confinement.memory)


def _drop_capabilities() -> None:
    """Root could raise its limits again. It may still read a bot's files, whoever owns them."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))
    held = ctypes.create_string_buffer(24)
    call("capget", header, held)
    kept = struct.unpack_from("I", held)[0] & _CAP_DAC
    call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
