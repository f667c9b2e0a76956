"""This tells a bot's author which restriction a crash came from.

A call that is barred only fails, so the bot's last words are all that there is to go by.
"""

import re

from cardcli.errors import Fault
from cardcli.sandbox.restrictions import (
    MOST_OPEN_FILES,
    MOST_SCRATCH_FILES,
    MOST_THREADS,
    SCRATCH_SIZE,
    Restrictions,
)
from cardcli.wording import size

THREADS = f"the sandbox allows {MOST_THREADS} threads, whose stacks count towards the memory limit"
SCRATCH = (
    f"in the sandbox the scratch folder holds at most {size(SCRATCH_SIZE)}, "
    f"in {MOST_SCRATCH_FILES:,} files"
)
_PROCESSES = (
    "the sandbox allows no new processes: use threads, "
    "and in a shell script use `exec` and no `$(…)`"
)
_FOLDER = re.compile(r"(?<![\w.-])(?!proc/|\d+/)[\w.-]+/")
_BARRED = r"not permitted|EPERM"
_DENIED = r"Permission denied|EACCES"
_DIED = r"\Ait (exited|was killed|was silent|answered `hello`)"
_NO_MEMORY = (
    r"MemoryError|Cannot allocate memory|ENOMEM|bad_alloc|out of memory|insufficient memory"
    r"|allocation (of \d+ bytes )?failed|failed to map segment"
)

# The first row whose patterns are all found gives the explanation.
_IN_THE_SANDBOX: list[tuple[tuple[str, ...], str]] = [
    ((r"start new thread|pthread_create|create native thread",), THREADS),
    (
        (r"Network is unreachable|ENETUNREACH|gaierror|EAI_AGAIN",),
        "the sandbox has no network: keep all that the bot needs in its folder",
    ),
    ((r"Can(no|')t fork",), _PROCESSES),
    (
        (_DENIED, r"SemLock"),
        "the sandbox allows no new processes, so no part of `multiprocessing` works: "
        "use `concurrent.futures.ThreadPoolExecutor`",
    ),
    ((_BARRED, r"fork|spawn|popen|subprocess|Cannot run program"), _PROCESSES),
    ((r"File too large|EFBIG|by signal 25\b",), SCRATCH),
    ((r"Too many open files|EMFILE",), f"the sandbox allows {MOST_OPEN_FILES} open files"),
    (
        (_BARRED, r"chmod|chown|utime|copymode|copystat|xattr"),
        "in the sandbox a bot cannot set a file's mode or times, as `shelve` and `shutil.copy` "
        "do: use `pickle` or `shutil.copyfile`",
    ),
    (
        (_BARRED, r"kill|signal|prlimit|ptrace"),
        "in the sandbox a bot cannot signal or inspect another process",
    ),
    ((_DENIED, r"/proc/\d"), "in the sandbox a bot cannot inspect another process"),
    (
        (_BARRED, r"mmap|memfd|shmget"),
        "the sandbox has no shared memory, which would get past the memory limit",
    ),
    (
        (r"env: .*No such file",),
        "in the sandbox PATH holds only the system's folders: name the interpreter in `command`",
    ),
    ((r"cross-device link|EXDEV",), "this Linux's sandbox cannot move a file to another folder"),
    ((r"raise maximum limit|setrlimit",), "in the sandbox a bot cannot raise its limits"),
    (
        (rf"{_DENIED}|No such file|ENOENT|unable to open database",),
        "in the sandbox a bot reads only its own files, and writes only in its scratch folder, "
        "TMPDIR",
    ),
    (
        (r"ModuleNotFoundError|MODULE_NOT_FOUND",),
        "but in the sandbox a bot loads only its own files and installed packages",
    ),
    (
        (r"KeyError", r"environ"),
        "in the sandbox a bot gets none of the user's environment variables: use `params`",
    ),
    ((r"BdbQuit",), "`breakpoint()` has no terminal in the sandbox: debug without it"),
    ((_BARRED,), "the sandbox does not allow this system call"),
]


def over_memory(memory: int) -> str:
    return f"it went over the memory limit of {size(memory)}"


def explained(fault: Fault, restrictions: Restrictions, is_loose: bool) -> Fault:
    """Return the fault, with the restriction that it seems to have met, if there is one."""
    if fault.kind != "crash":
        return fault
    why = _why(f"{fault.cause}\n{fault.trace}", restrictions)
    if not why:
        return fault
    if is_loose and why.endswith("TMPDIR"):
        why += "; a bot with data files must be entered as a folder"
    cause = f"{fault.cause}; {why}"
    recorded = f"{fault.recorded}; {why}"
    return type(fault)(fault.kind, cause, fault.trace, recorded, fault.has_line)


def _why(last_words: str, restrictions: Restrictions) -> str:
    last_words = _FOLDER.sub("", last_words)  # one may be called `killian`

    def has(pattern: str) -> bool:
        return bool(re.search(pattern, last_words, re.IGNORECASE))

    if not restrictions.memory:
        return ""
    if has(_NO_MEMORY):
        return over_memory(restrictions.memory)
    if has(r"\b(Type|Reference|Syntax|Range|Index|Value|Name|Attribute)Error\b") and has(_DIED):
        return ""  # a program's ordinary bug
    limit = f"the memory limit of {size(restrictions.memory)}"
    if not restrictions.sandbox:
        return f"that is a bug, or it may have reached {limit}" if has(_DIED) else ""
    for patterns, why in _IN_THE_SANDBOX:
        if all(map(has, patterns)):
            return why
    if has(_DIED):
        return (
            f"that is a bug, or it reached {limit}, or it needed what the sandbox bars: "
            "the network, new processes, or files that are not its own"
        )
    return ""
