"""The folder for a person's own games. Whatever is wrong with it, play goes on."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from cardcli.engine.referee import judge
from cardcli.entries.entry import HUMAN
from cardcli.errors import BadInput
from cardcli.records.file import Reader
from cardcli.records.format import Header, RecordedGame, read_game
from cardcli.system import terminal
from cardcli.system.writing import replace_file


def folder() -> Path:
    if chosen := os.environ.get("CARDCLI_HOME"):
        return Path(os.path.expanduser(chosen))
    variable, usual = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("", "~/Library/Application Support"),
    }.get(sys.platform, ("XDG_DATA_HOME", "~/.local/share"))
    base = os.environ.get(variable, "")
    # By the XDG specification, a relative path is ignored.
    return Path(base if os.path.isabs(base) else os.path.expanduser(usual), "cardcli")


def new_path(kind: str) -> Path:
    """A file of its own for each game, so that two terminals never share one. They sort by time."""
    place = folder() / kind
    for each in [*reversed(place.parents), place]:
        if not each.is_dir():
            each.mkdir(0o700, exist_ok=True)  # private, as that specification asks
    return place / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}-{os.getpid()}.jsonl"


def newest_first(kind: str) -> list[Path]:
    with suppress(OSError):
        return sorted((folder() / kind).glob("*.jsonl"), reverse=True)
    return []


def warn_of_folder() -> None:
    terminal.warn_once(f"games cannot be kept in {folder()}; set CARDCLI_HOME to another folder")


def _records() -> Iterator[tuple[Path, Header, RecordedGame]]:
    for path in newest_first("games"):
        try:
            reader = Reader(str(path))
            yield path, reader.header, reader.game(1)
        except (OSError, BadInput):
            terminal.warn_once(f"your game {path} cannot be read; restore it, or delete it")


def last_record() -> Path | None:
    return next((path for path, _, _ in _records()), None)


class PastGames:
    """A person's finished games: each is kept as a record, and counted in their score."""

    def __init__(self) -> None:
        self.unsaved: list[tuple[Header, RecordedGame]] = []

    def keep(self, header: Header, line: str) -> bool:
        """`line` must be of game 1. Says whether it could be written."""
        try:
            replace_file(new_path("games"), [f"{header.line()}\n{line}\n".encode()])
        except OSError:
            warn_of_folder()
            self.unsaved.append((header, read_game(line, header, "")))
            return False
        return True

    def results(self, like: Header, person: str) -> Counter[str]:
        """Of the games without help, at a table with the same players."""
        results: Counter[str] = Counter()
        for header, game in [*self.unsaved, *((header, game) for _, header, game in _records())]:
            if not header.helped and _table(header) == _table(like) and person in game.players:
                results[
                    judge(header.game, game.scores, game.faults)[game.players.index(person)]
                ] += 1
        return results


def _table(header: Header) -> object:
    players = [
        each.name if each.fingerprint == HUMAN else f"{each.fingerprint} {each.params}"
        for each in header.players
    ]
    return header.game.name, header.game.sides(header.seats), sorted(players)
