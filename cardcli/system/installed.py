"""This finds the files that are installed for everybody: the system's, Python's and cardcli's."""

import glob
import os
import site
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

# Every bot in the sandbox may read these. They hold nothing of a user's, and no bot can write them.
# Not all of /usr, where containers often keep a project; nor of /etc, which holds secrets; nor of
# /proc, where cardcli's command line would show the seed.
_SYSTEM = """
    /bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib* /usr/share /usr/include /nix/store
    /usr/local/bin /usr/local/lib* /usr/local/share /usr/local/include
    /etc/ld.so.cache /etc/localtime /etc/timezone /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf
    /etc/crypto-policies /etc/java* /etc/perl /etc/python3*
    /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
"""
# Not all of `share`, `ssl` or `etc`: beside ~/.local/bin, those hold the user's data and keys.
_BESIDE_BIN = """
    lib lib64 libexec include pyvenv.cfg share/zoneinfo ssl/openssl.cnf
    x86_64-conda-linux-gnu aarch64-conda-linux-gnu
"""


@cache
def system_files() -> list[str]:
    """Return real paths, none inside another, of the system, Python, its packages and cardcli."""
    from mimetypes import knownfiles  # late: most runs do not ask

    paths = [path for pattern in _SYSTEM.split() for path in glob.glob(pattern)]
    paths += map(str, knownfiles)
    for prefix in sys.prefix, sys.base_prefix:
        paths += [os.path.join(prefix, name) for name in ("bin", *_BESIDE_BIN.split())]
    paths += [sys.executable, *site.getsitepackages(), str(Path(__file__).parents[1])]
    if site.ENABLE_USER_SITE:
        paths.append(site.getusersitepackages())
    found = {real(path) for path in paths if os.path.exists(path)}
    return sorted(str(path) for path in found if found.isdisjoint(path.parents))


def installation_of(program: str) -> list[str]:
    """Return the paths of a program and its libraries, such as a `node` in the user's home."""
    paths = [program]
    for file in Path(program), real(program):
        if file.parent.name == "bin":
            prefix = file.parent.parent
            paths += [str(prefix / name) for name in _BESIDE_BIN.split()]
            if file.name.startswith("java"):
                paths.append(str(prefix / "conf"))
    return [path for path in dict.fromkeys(paths) if os.path.exists(path)]


def real(path: str) -> Path:
    return Path(os.path.realpath(path))


def lies_in(path: str, places: Iterable[str]) -> bool:
    """Say whether the path is in one of these places, once links are followed."""
    found = real(path)
    return not {found, *found.parents}.isdisjoint(map(real, places))
