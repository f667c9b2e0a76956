"""Landlock: the files that a process may open. It also hides other processes' memory from it.

The names are those of Linux's `landlock.h`. `seccomp` bars what the first ABI cannot.
"""

import os
import struct
import sys
from collections.abc import Iterable
from functools import cache

from cardcli.sandbox.libc import call

assert sys.platform == "linux"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # on every 64-bit processor but two
_ASK_VERSION = 1
_RULE_PATH_BENEATH = 1

_EXECUTE = 1 << 0
_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_READ_DIR = 1 << 3
_REMOVE_DIR = 1 << 4
_REMOVE_FILE = 1 << 5
_MAKE_DIR = 1 << 7
_MAKE_REG = 1 << 8
_REFER = 1 << 13
_TRUNCATE = 1 << 14
_FILE_RIGHTS_BY_ABI = (13, 14, 15, 15, 16)  # how many each knows, from ABI 1
_BIND_AND_CONNECT_TCP = 0b11  # from ABI 4
_SCOPE_SOCKETS_AND_SIGNALS = 0b11  # from ABI 6

_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_CHANGE_FOLDER = _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _REFER
_READ = _READ_FILE | _READ_DIR | _EXECUTE
_WRITE = _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _CHANGE_FOLDER


@cache
def abi() -> int:
    """Raises OSError if this kernel has no Landlock, or has it turned off."""
    return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)


class Ruleset:
    """Everything is denied that `allow_reading` and `allow_writing` do not name."""

    def __init__(self) -> None:
        self.known = (1 << _FILE_RIGHTS_BY_ABI[: abi()][-1]) - 1
        network = _BIND_AND_CONNECT_TCP if abi() >= 4 else 0
        scopes = _SCOPE_SOCKETS_AND_SIGNALS if abi() >= 6 else 0
        handled = struct.pack("=QQQ", self.known, network, scopes)  # an old ABI accepts zeros
        self.fd = call("syscall", _CREATE_RULESET, handled, len(handled), 0)

    def allow_reading(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._allow(path, _READ)

    def allow_writing(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._allow(path, _WRITE)

    def _allow(self, path: str, rights: int) -> None:
        try:
            fd = os.open(path, os.O_PATH)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return  # then the bot cannot open it either
        try:
            rights &= self.known if os.path.isdir(fd) else self.known & _OF_A_FILE
            rule = struct.pack("=Qi", rights, fd)
            call("syscall", _ADD_RULE, self.fd, _RULE_PATH_BENEATH, rule, 0)
        finally:
            os.close(fd)

    def enforce(self) -> None:
        """On this thread, and on all that it starts."""
        call("syscall", _RESTRICT_SELF, self.fd, 0)
        os.close(self.fd)
