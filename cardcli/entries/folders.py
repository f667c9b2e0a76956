"""Finding the bot in a folder, however its author packed it."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from cardcli.entries import clutter, sources
from cardcli.errors import BadInput
from cardcli.system import terminal
from cardcli.wording import brief, printable

CONFIGS = ("bot.yaml", "bot.yml")
NOT_UNPACKED = "NOT_UNPACKED.txt"  # `unpack` leaves it, with the reason
JOURNAL = ".cardcli-unpacking"  # lies beside the hand-ins until `unpack` has finished
_OF_ENVIRONMENTS = ("pyvenv.cfg", "conda-meta")
_SUFFIXES = (".py", ".yaml", ".yml")
_DOCUMENTS = (".md", ".pdf", ".html", ".docx", ".odt")
_LONG_TEXT = re.compile(r"""("{3}|'{3}).*?\1""", re.DOTALL)  # such as a docstring
# These are files that a student may have meant for the bot, each with what is wrong with it.
_NEAR_MISSES = (
    (r".*\.py\.\w+|.*\.ya?ml\.txt", "has a second suffix; remove the last one"),
    (r".*\.ipynb", "is a notebook; save its code as bot.py"),
    (r".*\.(rar|7z|zip|tar|tgz|gz)", "is an archive; open it"),
    (r"bot(\.txt|\.py)?|.*\.pyw", "has the wrong name; call it bot.py"),
    (r".*\.pyc", "is compiled; the .py file is needed"),
    (r".*\.(c|cc|cpp|cs|go|java|js|kt|rb|rs|ts)", "needs a bot.yaml with its `command`"),
    (r".*\.py", "does not define `choose` at the start of a line"),
    (r"(onlinetext|text|link)\.html", "is a text or a link that was typed in; a file is needed"),
)


class NoBot(BadInput):
    """A folder has no one file that can play."""

    def __init__(self, root: Path, lack: str) -> None:
        super().__init__(f"{root}/ {lack}")
        self.lack = lack


class Contents(NamedTuple):
    """These are the files of a folder entry that may be its bot.

    What plays is the bot.yaml in `base`; or else the bot.py there; or else the only strategy.
    """

    root: Path
    base: Path  # where the bot lies
    configs: list[Path]  # each bot.yaml
    strategies: list[Path]  # each file that defines `choose`

    @classmethod
    def of(cls, root: Path) -> "Contents":
        """Search the folder. The base is the deepest folder that holds all that may be the bot."""
        files = _code_and_configs(root)
        configs = [path for path in files if path.name in CONFIGS]
        strategies = [path for path in files if path.suffix == ".py" and _defines_choose(path)]

        # A `bot.py` may import its `choose`, or be only a helper of the file that has one.
        every_bot_py = [path for path in files if path.name == "bot.py"]
        likely_bot_py = [path for path in every_bot_py if _may_be_the_bot(path, root)]
        if not likely_bot_py and not strategies:
            likely_bot_py = every_bot_py

        candidates = configs + strategies + likely_bot_py
        base = root
        if candidates:
            base = Path(os.path.commonpath([path.parent for path in candidates]))
        if len(configs) == 1 and len(strategies) > 1 and not (base / "bot.py").is_file():
            base = configs[0].parent  # The other bots are old copies.
        return cls(root, base, configs, strategies)

    def config(self) -> Path | None:
        """Return the bot.yaml that counts, if any. Warn of one that may have been meant."""
        in_base = [path for path in self.configs if path.parent == self.base]
        if in_base:
            if len(in_base) > 1:
                _warn_of_passed_over(in_base[1])
            return in_base[0]
        if self.configs and not self._has_bot_py():
            _warn_of_passed_over(self.configs[0])
        return None

    def _has_bot_py(self) -> bool:
        return (self.base / "bot.py").is_file()

    def strategy(self) -> Path:
        """Return the file that plays when no bot.yaml names one."""
        if self._has_bot_py():
            return self.base / "bot.py"
        if len(self.strategies) == 1:
            return self.strategies[0]
        if self.strategies:
            names = self._names(self.strategies)
            raise NoBot(
                self.root, f"has several bots ({names}); name one in a bot.yaml, as `strategy:`"
            )
        reason = self.root / NOT_UNPACKED
        if reason.is_file() and not reason.is_symlink():
            raise BadInput(f"it could not be unpacked: {brief(sources.read_source(reason), 300)}")
        raise self._no_bot("no bot.yaml, no bot.py and no .py file with `choose`")

    def require(self, named: Path) -> None:
        """Refuse a bot.yaml whose strategy is not there, as when it is the kit's own."""
        if not os.path.isfile(named):
            missing = f"its bot.yaml names {printable(brief(named.name))}, which is not there"
            if self.strategies:
                names = self._names(self.strategies)
                raise NoBot(self.root, f"has no bot: {missing}; name {names} instead")
            raise self._no_bot(missing)

    def _no_bot(self, otherwise: str) -> NoBot:
        """Name the file that was most likely meant for the bot, if there is one."""
        files = walk(self.root, _is_not_own)
        own = [path for path in files if not clutter.holds_no_bot(path.name)]
        for pattern, problem in _NEAR_MISSES:
            for path in own:
                if re.fullmatch(pattern, path.name, re.IGNORECASE):
                    return NoBot(self.root, f"has no bot: {self._names([path])} {problem}")
        return NoBot(self.root, f"has no bot: {otherwise}")

    def warn_of_others(self, playing: Path, code: Collection[str]) -> str:
        """Warn of strategies that do not play, and return their names.

        `code` has the real paths of those that do.
        """
        others = [path for path in self.strategies if os.path.realpath(path) not in code]
        names = self._names(others)
        if names:
            terminal.warn_once(
                f"{playing} plays, though {names} defines `choose` too; "
                "a bot.yaml with `strategy:` can name either"
            )
        return names

    def _names(self, paths: list[Path]) -> str:
        return printable(", ".join(path.relative_to(self.root).as_posix() for path in paths[:5]))

    def start_folder(self) -> Path:
        """Return where the bot runs: past any folders that only wrap it, and some documents."""
        folder = self.root
        for name in self.base.relative_to(self.root).parts:
            for other in folder.iterdir():
                is_document = other.name.lower().endswith(_DOCUMENTS)
                if other.name != name and not is_document and not _is_not_own(other):
                    return folder
            folder /= name
        return folder


def walk(root: Path, skips_folder: Callable[[Path], bool]) -> Iterator[Path]:
    """Yield all but the folders under `root`, in order. Follow links, but never in a circle."""
    # A link to a folder above the root would take in everything.
    seen = {str(above) for above in Path(os.path.realpath(root)).parents}
    for folder, inner_folders, files in os.walk(root, followlinks=True):
        seen.add(os.path.realpath(folder))
        wanted = []
        for name in sorted(inner_folders):
            path = Path(folder, name)
            if not skips_folder(path) and os.path.realpath(path) not in seen:
                wanted.append(name)
        inner_folders[:] = wanted
        for name in sorted(files):
            yield Path(folder, name)


def python_files(root: Path) -> list[Path]:
    """Return the student's own Python files."""
    return [path for path in _code_and_configs(root) if path.suffix == ".py"]


def _code_and_configs(root: Path) -> list[Path]:
    found = []
    for path in walk(root, _is_not_own):
        if path.suffix in _SUFFIXES and not clutter.holds_no_bot(path.name) and path.is_file():
            found.append(path)
    return found


def _warn_of_passed_over(config: Path) -> None:
    terminal.warn_once(f"{config} is passed over; keep one bot.yaml, beside the bot")


def _is_not_own(path: Path) -> bool:
    """Say whether it is clutter or a virtual environment, and so not the student's work."""
    is_environment = any(os.path.exists(path / name) for name in _OF_ENVIRONMENTS)
    # `python -m venv .` makes one beside the student's code.
    if is_environment and not any(file.suffix in _SUFFIXES for file in path.iterdir()):
        return True
    return clutter.holds_no_bot(path.name)


def _may_be_the_bot(bot_py: Path, root: Path) -> bool:
    return bot_py.parent == root or "choose" in sources.read_source(bot_py)


def _defines_choose(path: Path) -> bool:
    """Go by its text, so that a bot with a syntax error is found too, and told of it."""
    source = _LONG_TEXT.sub("", sources.read_source(path))
    return bool(re.search(r"(?m)^(def +choose *\(|choose *[:=])", source))
