"""Finding the bot in a folder, however its author packed it."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from cardcli.entries import sources
from cardcli.errors import BadInput
from cardcli.system import terminal
from cardcli.wording import brief

CONFIGS = ("bot.yaml", "bot.yml")
NOT_UNPACKED = "NOT_UNPACKED.txt"  # `unpack` leaves it, with the reason
_NOT_CODE = ("__MACOSX", "__pycache__", "node_modules", "site-packages")
_OF_ENVIRONMENTS = ("pyvenv.cfg", "conda-meta")
_SUFFIXES = (".py", ".yaml", ".yml")
_DOCUMENTS = (".md", ".pdf", ".html", ".docx", ".odt")
_LONG_TEXT = re.compile(r"""("{3}|'{3}).*?\1""", re.DOTALL)  # such as a docstring


class Contents(NamedTuple):
    """The files of a folder entry that may be its bot."""

    root: Path
    base: Path  # the deepest folder that holds them all
    configs: list[Path]
    strategies: list[Path]  # that define `choose`

    @classmethod
    def of(cls, root: Path) -> "Contents":
        files = _own_files(root)
        configs = [path for path in files if path.name in CONFIGS]
        strategies = [path for path in files if path.suffix == ".py" and _defines_choose(path)]
        named = [path for path in files if path.name == "bot.py"]
        # A `bot.py` may import its `choose`, or be only a helper of the file that has one.
        named = [p for p in named if p.parent == root or "choose" in sources.read_source(p)] or (
            [] if strategies else named
        )
        folders = [str(path.parent) for path in (*configs, *strategies, *named)]
        base = Path(os.path.commonpath(folders or [str(root)]))
        if len(configs) == 1 and len(strategies) > 1 and not (base / "bot.py").is_file():
            base = configs[0].parent  # the other bots are old copies
        return cls(root, base, configs, strategies)

    def config(self) -> Path | None:
        own = [path for path in self.configs if path.parent == self.base]
        if passed := own[1:] or ([] if own or self._has_bot_py() else self.configs):
            terminal.warn_once(f"{passed[0]} is passed over; keep one bot.yaml, beside the bot")
        return own[0] if own else None

    def _has_bot_py(self) -> bool:
        return (self.base / "bot.py").is_file()

    def strategy(self) -> Path:
        if self._has_bot_py():
            return self.base / "bot.py"
        if len(self.strategies) == 1:
            return self.strategies[0]
        if self.strategies:
            raise BadInput(
                f"{self.root}/ has several bots ({self._names(self.strategies)}); "
                "name one in a bot.yaml, as `strategy:`"
            )
        if (reason := self.root / NOT_UNPACKED).is_file() and not reason.is_symlink():
            raise BadInput(f"it could not be unpacked: {brief(sources.read_source(reason), 300)}")
        raise BadInput(
            f"{self.root}/ has no bot: no bot.yaml, no bot.py and no .py file with `choose`"
        )

    def warn_of_others(self, code: dict[str, str]) -> None:
        """`code` is what plays, by real path."""
        if others := [path for path in self.strategies if os.path.realpath(path) not in code]:
            terminal.warn_once(
                f"{self.base / 'bot.py'} plays, though {self._names(others)} defines `choose` too; "
                "a bot.yaml with `strategy:` can name either"
            )

    def _names(self, paths: list[Path]) -> str:
        return ", ".join(path.relative_to(self.root).as_posix() for path in paths[:5])

    def start_folder(self) -> Path:
        """Past the folders that only wrap it."""
        folder = self.root
        for name in self.base.relative_to(self.root).parts:
            beside = [
                each for each in os.listdir(folder) if each != name and _is_own(folder / each)
            ]
            if not all(each.lower().endswith(_DOCUMENTS) for each in beside):
                break
            folder /= name
        return folder


def _is_own(path: Path) -> bool:
    is_environment = any(os.path.exists(path / name) for name in _OF_ENVIRONMENTS)
    if is_environment and any(file.suffix in _SUFFIXES for file in path.iterdir()):
        is_environment = False  # `python -m venv .` made it beside the student's code
    return not (path.name.startswith(".") or path.name in _NOT_CODE or is_environment)


def _own_files(root: Path) -> list[Path]:
    found = []
    seen = set(map(str, Path(os.path.realpath(root)).parents))
    for folder, folders, files in os.walk(root, followlinks=True):
        seen.add(os.path.realpath(folder))
        inner = [Path(folder, name) for name in sorted(folders)]
        folders[:] = [p.name for p in inner if _is_own(p) and os.path.realpath(p) not in seen]
        found += [Path(folder, name) for name in sorted(files) if not name.startswith(".")]
    return [path for path in found if path.suffix in _SUFFIXES and path.is_file()]


def _defines_choose(path: Path) -> bool:
    """By its text, so that a bot with a syntax error is found too, and told of it."""
    source = _LONG_TEXT.sub("", sources.read_source(path))
    return bool(re.search(r"(?m)^(def +choose *\(|choose *[:=])", source))
