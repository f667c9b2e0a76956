"""This tells a bot's author which of the sandbox's walls a crash came from, or may have."""

import errno
import os
import re
from importlib.util import find_spec
from typing import NamedTuple

from cardcli.entries.entry import Entry
from cardcli.entries.last_words import LastWords
from cardcli.system.shortage import BOT
from cardcli.wording import size

THREADS = f"the sandbox allows {BOT.threads} threads, whose stacks count towards the memory limit"
SCRATCH = (
    f"in the sandbox the scratch folder holds at most {size(BOT.disk)}, in {BOT.files:,} files"
)
_FILES = (
    "in the sandbox a bot reads only its own files, and writes only in its scratch folder, TMPDIR"
)
_NETWORK = "the sandbox has no network: keep all that the bot needs in its folder"
_PROCESSES = (
    "the sandbox allows no new processes: use threads, "
    "and in a shell script use `exec` and no `$(…)`"
)
_MODULES = "in the sandbox a bot loads only its own files and installed packages"
_OTHERS = "in the sandbox a bot cannot signal or inspect another process"


class _Wall(NamedTuple):
    """A call that meets a wall fails with this errno. `call` tells walls with one errno apart."""

    errno: int
    call: str
    why: str


# The first that fits gives the explanation.
_WALLS = [
    _Wall(errno.ENETUNREACH, "", _NETWORK),
    _Wall(errno.EFBIG, "", SCRATCH),
    _Wall(errno.EMFILE, "", f"the sandbox allows {BOT.open_files} open files"),
    _Wall(errno.EXDEV, "", "this Linux's sandbox cannot move a file to another folder"),
    _Wall(
        errno.EACCES,
        r"SemLock",
        "the sandbox allows no new processes, so no part of `multiprocessing` works: "
        "use `concurrent.futures.ThreadPoolExecutor`",
    ),
    _Wall(errno.EACCES, r"/proc/\d", _OTHERS),
    _Wall(errno.EACCES, "", _FILES),
    _Wall(errno.EPERM, r"fork|spawn|popen|Cannot run program", _PROCESSES),
    _Wall(
        errno.EPERM,
        r"chmod|chown|utime|copymode|copystat|xattr",
        "in the sandbox a bot cannot set a file's mode or times, as `shelve` and `shutil.copy` "
        "do: use `pickle` or `shutil.copyfile`",
    ),
    _Wall(errno.EPERM, r"\b(kill|killpg|prlimit|ptrace)\b", _OTHERS),
    _Wall(
        errno.EPERM,
        r"mmap|memfd|shmget",
        "the sandbox has no shared memory, which would get past the memory limit",
    ),
    _Wall(errno.EPERM, "", "the sandbox does not allow this system call"),
]
# Python gives no errno with these exceptions. The pattern is looked for in the traceback.
_EXCEPTIONS = [
    ("gaierror", "", _NETWORK),
    ("RuntimeError", r"_start_\w*thread.*can't start new thread", THREADS),
    ("ValueError", r"not allowed to raise maximum", "in the sandbox a bot cannot raise its limits"),
    (
        "KeyError",
        r'(<frozen os>|/os\.py)", line \d+, in __getitem__',
        "in the sandbox a bot gets none of the user's environment variables: use `params`",
    ),
    ("BdbQuit", "", "`breakpoint()` has no terminal in the sandbox: debug without it"),
]
# Programs print these where they name no errno.
_PHRASES = [
    (r"start new thread|pthread_create|create native thread", THREADS),
    (r"gaierror|EAI_AGAIN|UnknownHostException", _NETWORK),
    (r"Can(no|')t fork", _PROCESSES),
    (
        r"env: .*No such file",
        "in the sandbox PATH holds only the system's folders: name the interpreter in `command`",
    ),
]


def wall_met(words: LastWords, entry: Entry) -> str:
    """Say which wall a bot met, or return nothing if there is no sign of one."""
    why = _of_exception(words, entry) if words.exception else _of_program(words)
    if why.endswith(_FILES) and not entry.root:
        why += "; a bot with data files must be entered as a folder"
    return why


def _of_exception(words: LastWords, entry: Entry) -> str:
    last_calls = re.findall(r"^    [^\s^~].*", words.text, re.MULTILINE)[-2:]
    where = "\n".join([*last_calls, words.message])
    for wall in _WALLS:
        if wall.errno == words.errno and re.search(wall.call, where, re.IGNORECASE):
            return wall.why
    for exception, pattern, why in _EXCEPTIONS:
        if exception == words.exception and re.search(pattern, words.text, re.DOTALL):
            return why
    if words.exception == "URLError" and words.errno < 0:  # it holds a `gaierror`
        return _NETWORK
    if words.exception == "OperationalError" and words.message.startswith("unable to open"):
        return f"that may be because {_FILES}"
    if words.exception == "ModuleNotFoundError" and _is_found_outside(words.message, entry):
        return f"but {_MODULES}"
    return ""


def _is_found_outside(message: str, entry: Entry) -> bool:
    """Say whether a module that was not found is there without the sandbox. None is imported."""
    missing = re.fullmatch(r"No module named '(\w+)'", message)
    if not missing:
        return False
    beside = os.path.join(os.path.dirname(entry.path), f"{missing[1]}.py")
    try:
        return os.path.isfile(beside) or bool(find_spec(missing[1]))
    except ValueError:  # as for `__main__`
        return False


def _of_program(words: LastWords) -> str:
    for pattern, why in _PHRASES:
        if words.has(pattern):
            return f"that may be because {why}"
    if not words.is_unexplained():
        return ""
    without_folders = re.sub(r"(?<![\w.-])(?!proc/|\d+/)[\w.-]+/", "", words.text)
    for wall in _WALLS:
        has_error = words.has(rf"{os.strerror(wall.errno)}|\b{errno.errorcode[wall.errno]}\b")
        if has_error and re.search(wall.call, without_folders, re.IGNORECASE):
            return f"that may be because {wall.why}"
    return ""
