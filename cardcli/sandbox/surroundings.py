"""Every bot in the sandbox is given the system's files, and a few variables."""

import glob
import os
import site
import sys
from functools import cache
from pathlib import Path

# Not all of /usr, where containers often keep a project; nor of /etc, which holds secrets; nor of
# /proc, where cardcli's command line would show the seed.
_SYSTEM = """
    /bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib* /usr/share /usr/include /nix/store
    /usr/local/bin /usr/local/lib* /usr/local/share /usr/local/include
    /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf
    /etc/crypto-policies /etc/java* /etc/perl /etc/python3*
    /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
"""
_BESIDE_BIN = ("lib", "lib64", "libexec", "pyvenv.cfg")


@cache
def system_files() -> list[str]:
    """Return real paths, none inside another, of the system, Python, its packages and cardcli."""
    paths = [path for pattern in _SYSTEM.split() for path in glob.glob(pattern)]
    for prefix in sys.prefix, sys.base_prefix:
        paths += [os.path.join(prefix, name) for name in ("bin", *_BESIDE_BIN)]
    paths += [sys.executable, *site.getsitepackages(), str(Path(__file__).parents[1])]
    if site.ENABLE_USER_SITE:
        paths.append(site.getusersitepackages())
    real = {Path(os.path.realpath(path)) for path in paths if os.path.exists(path)}
    return sorted(str(path) for path in real if real.isdisjoint(path.parents))


def installation_of(program: str) -> list[str]:
    """Return the paths of a program and its libraries, such as a `node` in the user's home."""
    paths = [program]
    for file in Path(program), Path(os.path.realpath(program)):
        if file.parent.name == "bin":
            paths += [str(file.parent.with_name(name)) for name in _BESIDE_BIN]
            if file.name.startswith("java"):
                paths.append(str(file.parent.with_name("conf")))
    return paths


def variables() -> dict[str, str]:
    """Return the whole environment, but for the two that name a scratch folder."""
    chosen = {
        "PATH": f"{os.path.dirname(sys.executable)}:/usr/local/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        # A thread for each core would cost NumPy memory and processor time.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
    }
    if site.ENABLE_USER_SITE and os.path.isdir(site.getusersitepackages()):
        return chosen | {"PYTHONUSERBASE": site.getuserbase()}
    return chosen | {"PYTHONNOUSERSITE": "1"}
