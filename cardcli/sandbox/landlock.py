"""Landlock limits the files that a process may open, and hides other processes' memory from it.

The names are those of Linux's `landlock.h`. `seccomp` blocks what the first ABI cannot.
"""

import os
import struct
import sys
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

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
_MAKE_SYM = 1 << 12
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
    """Return Landlock's version. Raise OSError if this kernel has none, or has it turned off."""
    return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)


class Rule(NamedTuple):
    """A Rule gives rights to an open file, or to all that is beneath an open folder."""

    fd: int
    packed: bytes


def reading(paths: Iterable[str]) -> list[Rule]:
    return _rules(paths, _READ)


def writing(paths: Iterable[str]) -> list[Rule]:
    return _rules(paths, _WRITE)


def building(paths: Iterable[str]) -> list[Rule]:
    return _rules(paths, _READ | _WRITE | _MAKE_SYM)


def _known_rights() -> int:
    version = min(abi(), len(_FILE_RIGHTS_BY_ABI))
    return (1 << _FILE_RIGHTS_BY_ABI[version - 1]) - 1


def _rules(paths: Iterable[str], rights: int) -> list[Rule]:
    rules = []
    for path in paths:
        try:
            fd = os.open(path, os.O_PATH)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            continue  # then the bot cannot open it either
        fitting = rights if os.path.isdir(fd) else rights & _OF_A_FILE
        rules.append(Rule(fd, struct.pack("=Qi", fitting & _known_rights(), fd)))
    return rules


def enforce(rules: Iterable[Rule]) -> None:
    """Deny all else to this thread, and to all that it starts. The rules' files are closed."""
    network = _BIND_AND_CONNECT_TCP if abi() >= 4 else 0
    scopes = _SCOPE_SOCKETS_AND_SIGNALS if abi() >= 6 else 0
    handled = struct.pack("=QQQ", _known_rights(), network, scopes)  # an old ABI accepts zeros
    ruleset = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for fd, packed in rules:
        call("syscall", _ADD_RULE, ruleset, _RULE_PATH_BENEATH, packed, 0)
        os.close(fd)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
