"""The system's libseccomp compiles the rules of `system_calls`, and seccomp enforces them."""

import sys

assert sys.platform == "linux"

import ctypes
import errno
import os
import struct
from functools import cache

from cardcli.sandbox.libc import call
from cardcli.sandbox.system_calls import OWN_PID, Argument, Given, rules

_LIBRARY = "libseccomp.so.2"
_ACT_ALLOW = 0x7FFF_0000
_ACT_ERRNO = 0x0005_0000
_ACT_KILL_PROCESS = 0x8000_0000
_FLTATR_ACT_BADARCH = 2
_CMP_NE = 1
_CMP_MASKED_EQ = 7
_PR_SET_SECCOMP = 22
_MODE_FILTER = 2
_INSTRUCTION_SIZE = 8


@cache
def program(building: bool) -> bytes:
    """Return the filter, in BPF. Raise OSError if libseccomp is missing."""
    library = ctypes.CDLL(_LIBRARY)
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ACT_ERRNO | errno.EPERM))
    _check(library.seccomp_attr_set(context, _FLTATR_ACT_BADARCH, _ACT_KILL_PROCESS))
    for name, conditions, error in rules(building):
        number = library.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # else this kind of processor has no such call
            action = _ACT_ALLOW if error is None else _ACT_ERRNO | error
            array = b"".join(map(_packed, conditions))
            _check(library.seccomp_rule_add_array(context, action, number, len(conditions), array))
    # Some Pythons, such as conda's, have no `os.memfd_create`.
    with open(call("memfd_create", b"filter", 0), "rb") as file:
        _check(library.seccomp_export_bpf(context, file.fileno()))
        library.seccomp_release(context)
        file.seek(0)
        return file.read()


def _packed(condition: Argument | Given) -> bytes:
    if isinstance(condition, Given):
        return struct.pack("IIQQ", condition.place, _CMP_NE, 0, 0)
    return struct.pack("IIQQ", condition.place, _CMP_MASKED_EQ, condition.mask, condition.value)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"libseccomp: {os.strerror(-result)}")


def enforce(building: bool) -> None:
    """Put the filter on this thread, and on all that it starts."""
    # Compiling for each process would be slow, so its id is put into the compiled filter.
    own = program(building).replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
    code = ctypes.create_string_buffer(own)
    header = struct.pack("HP", len(own) // _INSTRUCTION_SIZE, ctypes.addressof(code))
    call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0)
